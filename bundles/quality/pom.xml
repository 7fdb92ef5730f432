<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>weir</groupId>
    <artifactId>weir-bundles</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-quality</artifactId>
  <description>Quality attributes, declared in an ontology and judged by Jena rules</description>

  <dependencies>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-api</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Jena's jars are no bundles. They are nested whole, since flattening them loses their service entries. -->
    <dependency>
      <groupId>org.apache.jena</groupId>
      <artifactId>jena-arq</artifactId>
      <version>5.6.0</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.17</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../../ontology</directory>
        <targetPath>weir/quality/ontology</targetPath>
        <includes>
          <include>*.ttl</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <bnd><![CDATA[
            Bundle-SymbolicName: weir.quality
            Import-Package: weir.*, javax.xml.*, org.xml.sax.*, org.w3c.dom.*
            -includeresource: \
              lib/=jena-*.jar;lib:=true, \
              lib/=slf4j-*.jar;lib:=true, \
              lib/=titanium-*.jar;lib:=true, \
              lib/=jakarta.json-*.jar;lib:=true, \
              lib/=caffeine-*.jar;lib:=true, \
              lib/=commons-*.jar;lib:=true, \
              lib/=collection-*.jar;lib:=true, \
              lib/=gson-*.jar;lib:=true, \
              lib/=libthrift-*.jar;lib:=true, \
              lib/=protobuf-java-*.jar;lib:=true
            -noimportjava: true
            -reproducible: true
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
