<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>weir</groupId>
    <artifactId>weir-bundles</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-sketches</artifactId>
  <description>Approximate aggregates in bounded memory, each with its error</description>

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
    <!--
      DataSketches (Apache 2.0) is no bundle, so it is nested whole. Its Memory library, through which it serialises, needs Unsafe
      and refuses Java 25. That is left out, so that a use of it fails on every Java alike.
    -->
    <dependency>
      <groupId>org.apache.datasketches</groupId>
      <artifactId>datasketches-java</artifactId>
      <version>6.2.0</version>
      <exclusions>
        <exclusion>
          <groupId>org.apache.datasketches</groupId>
          <artifactId>datasketches-memory</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- The compiler reads it to choose among overloads. -->
    <dependency>
      <groupId>org.apache.datasketches</groupId>
      <artifactId>datasketches-memory</artifactId>
      <version>3.0.2</version>
      <scope>provided</scope>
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
            Bundle-SymbolicName: weir.sketches
            Import-Package: weir.*
            Bundle-ClassPath: ., ${replace;${sort;${lsr;${project.build.outputDirectory}/lib;*.jar}};.+;lib/$0}
            -removeheaders: Private-Package
            -noimportjava: true
            -reproducible: true
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
