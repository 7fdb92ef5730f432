<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>weir</groupId>
    <artifactId>weir-bundles</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>rocksdb</artifactId>
  <description>RocksDB (Apache 2.0) as a bundle, for state that does not fit in memory</description>

  <properties>
    <rocksdb.version>11.8.1</rocksdb.version>
  </properties>

  <build>
    <plugins>
      <!-- Unpacked, since Felix would copy a nested jar into its cache. The libraries for rare processors would add 54 MB. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>unpack</goal>
            </goals>
            <phase>process-resources</phase>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.rocksdb</groupId>
                  <artifactId>rocksdbjni</artifactId>
                  <version>${rocksdb.version}</version>
                </artifactItem>
              </artifactItems>
              <includes>org/**, *-linux64*, *-linux-aarch64*, *-osx-*, *-win64*</includes>
              <outputDirectory>${project.build.outputDirectory}</outputDirectory>
              <markersDirectory>${project.build.outputDirectory}/META-INF/unpacked</markersDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <bnd><![CDATA[
            Bundle-SymbolicName: rocksdb
            Import-Package: !*
            -exportcontents: org.rocksdb;version=${rocksdb.version}
            -noimportjava: true
            -reproducible: true
          ]]></bnd>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
