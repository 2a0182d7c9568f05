<!-- The jars that Reviews.java needs. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>nd4j2onnx</groupId>
  <artifactId>text-example</artifactId>
  <version>1</version>
  <dependencies>
    <dependency><groupId>org.deeplearning4j</groupId><artifactId>deeplearning4j-nlp</artifactId><version>1.0.0-M2.1</version></dependency>
    <dependency><groupId>org.nd4j</groupId><artifactId>nd4j-native-platform</artifactId><version>1.0.0-M2.1</version></dependency>
  </dependencies>
</project>
