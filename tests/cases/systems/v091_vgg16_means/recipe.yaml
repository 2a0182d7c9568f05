version: 1
before:
  - scale: {means: vgg16}
