<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>weir</groupId>
    <artifactId>weir-features</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-feature-shell</artifactId>
  <description>Gogo and Weir's commands for it; needs core</description>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-shell</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.gogo.runtime</artifactId>
      <version>1.1.6</version>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.gogo.command</artifactId>
      <version>1.1.2</version>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.gogo.shell</artifactId>
      <version>1.1.4</version>
    </dependency>
    <!-- Later versions find no terminal from inside a bundle. -->
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline</artifactId>
      <version>3.21.0</version>
    </dependency>
  </dependencies>
</project>
