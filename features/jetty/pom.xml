<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>weir</groupId>
    <artifactId>weir-features</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>
  <artifactId>weir-feature-jetty</artifactId>
  <description>The servlet whiteboard of Weir's own server; needs web</description>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.http.jetty12</artifactId>
      <version>2.0.8</version>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>slf4j-silent</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
