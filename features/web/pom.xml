<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>weir</groupId>
    <artifactId>weir-features</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>
  <artifactId>weir-feature-web</artifactId>
  <description>The web console, its API and the report; needs core, and a Jakarta servlet whiteboard to be served</description>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-web</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.http.servlet-api</artifactId>
      <version>6.1.0</version>
    </dependency>
  </dependencies>
</project>
