<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>weir</groupId>
    <artifactId>weir</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-bundles</artifactId>
  <description>What every bundle is built with</description>
  <packaging>pom</packaging>

  <modules>
    <module>api</module>
    <module>engine</module>
    <module>cql</module>
    <module>flow</module>
    <module>operators</module>
    <module>windows</module>
    <module>functions</module>
    <module>shedders</module>
    <module>formats</module>
    <module>files</module>
    <module>completeness</module>
    <module>quality</module>
    <module>network</module>
    <module>mqtt</module>
    <module>kafka</module>
    <module>jdbc</module>
    <module>generator</module>
    <module>shell</module>
    <module>init</module>
    <module>web</module>
    <module>slf4j</module>
  </modules>

  <properties>
    <antlr.version>4.13.2</antlr.version>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>org.antlr</groupId>
          <artifactId>antlr4-maven-plugin</artifactId>
          <version>${antlr.version}</version>
          <configuration>
            <listener>false</listener>
            <treatWarningsAsErrors>true</treatWarningsAsErrors>
          </configuration>
          <executions>
            <execution>
              <goals>
                <goal>antlr4</goal>
              </goals>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <bnd><![CDATA[
            Bundle-SymbolicName: ${replacestring;${project.artifactId};-;.}
            Import-Package: !org.jspecify.*, *
            -noimportjava: true
            -reproducible: true
          ]]></bnd>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>bnd-process</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestFile>${project.build.outputDirectory}/META-INF/MANIFEST.MF</manifestFile>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Adds source and Javadoc jars, and holds each exported package's version against the last release, if there is one. -->
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <doclint>all,-missing</doclint>
              <quiet>true</quiet>
              <detectOfflineLinks>false</detectOfflineLinks>
              <excludePackageNames>*.grammar</excludePackageNames>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>biz.aQute.bnd</groupId>
            <artifactId>bnd-baseline-maven-plugin</artifactId>
            <version>7.3.0</version>
            <configuration>
              <failOnMissing>false</failOnMissing>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>baseline</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
