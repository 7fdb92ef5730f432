<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>weir</groupId>
    <artifactId>weir-bundles</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-network</artifactId>
  <description>The tcp and http transports</description>

  <dependencies>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-api</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-support</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Karaf does not export the JDK's HTTP server. This jar is no bundle, so it is nested whole. -->
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5</artifactId>
      <version>5.3.6</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <phase>process-resources</phase>
            <configuration>
              <includeScope>runtime</includeScope>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.outputDirectory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <bnd><![CDATA[
            Bundle-SymbolicName: weir.network
            Import-Package: weir.*, javax.net.*
            Bundle-ClassPath: ., lib/httpcore5.jar
            -noimportjava: true
            -reproducible: true
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
