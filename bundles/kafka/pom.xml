<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>weir</groupId>
    <artifactId>weir-bundles</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-kafka</artifactId>
  <description>The kafka transport</description>

  <dependencies>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-api</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <!--
      The client is no bundle, so it is nested whole. So are its three native codecs, since a reader has no say in how a topic is
      compressed: lz4-java and snappy-java (Apache 2.0) and zstd-jni (BSD).
    -->
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>4.4.0</version>
    </dependency>
    <!-- The client reads OAUTHBEARER's tokens with Jackson and checks them with jose4j (both Apache 2.0), and declares neither. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.23.0</version>
    </dependency>
    <dependency>
      <groupId>org.bitbucket.b_c</groupId>
      <artifactId>jose4j</artifactId>
      <version>0.9.6</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>1.7.36</version>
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
            Bundle-SymbolicName: weir.kafka
            Import-Package: weir.*, javax.crypto.*, javax.management, javax.net.*, javax.security.*, org.ietf.jgss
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
