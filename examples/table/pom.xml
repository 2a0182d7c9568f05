<!-- The jars that Orders.java needs. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>nd4j2onnx</groupId>
  <artifactId>table-example</artifactId>
  <version>1</version>
  <dependencies>
    <dependency><groupId>org.datavec</groupId><artifactId>datavec-api</artifactId><version>1.0.0-M2.1</version></dependency>
    <dependency><groupId>org.deeplearning4j</groupId><artifactId>deeplearning4j-nn</artifactId><version>1.0.0-M2.1</version></dependency>
    <dependency><groupId>org.nd4j</groupId><artifactId>nd4j-native-platform</artifactId><version>1.0.0-M2.1</version></dependency>
  </dependencies>
</project>
