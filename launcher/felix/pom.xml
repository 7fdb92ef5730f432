<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>weir</groupId>
    <artifactId>weir</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>weir-launcher</artifactId>
  <description>The command line and the distribution, on Apache Felix</description>

  <dependencies>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.framework</artifactId>
      <version>7.0.5</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-core</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-completeness</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-quality</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-network</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-mqtt</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-kafka</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-jdbc</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-generator</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-sketches</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-uncertainty</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-shell</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-init</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-web</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>weir</groupId>
      <artifactId>weir-feature-jetty</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>weir-launcher</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>list-libraries</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputProperty>libraries</outputProperty>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>distribution</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="home" location="${project.build.directory}/weir"/>
                <delete dir="${home}"/>
                <copy todir="${home}">
                  <fileset dir="src/main/distribution"/>
                </copy>
                <chmod dir="${home}/bin" includes="*" perm="755"/>
                <copy todir="${home}/lib" flatten="true">
                  <path path="${libraries}"/>
                  <file file="${project.build.directory}/weir-launcher.jar"/>
                </copy>
                <copy todir="${home}/bundles">
                  <fileset dir="../../features" includes="*/target/bundles/*.jar"/>
                  <regexpmapper from="(.*)/target/bundles/(.*)" to="\1/\2" handledirsep="true"/>
                </copy>
                <!-- Unpacked, or Felix would copy the nested jars into its cache at every start. -->
                <unzip src="${home}/bundles/quality/weir-quality.jar" dest="${home}/bundles/quality/weir-quality"/>
                <delete file="${home}/bundles/quality/weir-quality.jar"/>
                <unzip src="${home}/bundles/kafka/weir-kafka.jar" dest="${home}/bundles/kafka/weir-kafka"/>
                <delete file="${home}/bundles/kafka/weir-kafka.jar"/>
                <copy todir="${home}">
                  <fileset dir="../.." includes="README.md CHANGELOG.md docs/** ontology/** examples/**" excludes="**/target/** **/src/test/** examples/t*/src/** examples/t*/pom.xml"/>
                </copy>
                <!-- Weir runs without the archive too, so a Java that cannot make one fails no build. -->
                <exec executable="${home}/bin/weir-rehearse" osfamily="unix" failonerror="false"/>
              </target>
            </configuration>
          </execution>
          <!-- The class-data archive serves one Java in one place, so it stays behind. -->
          <execution>
            <id>archives</id>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <property name="top" value="weir-${project.version}"/>
                <zip destfile="${project.build.directory}/${top}.zip" level="1" modificationtime="2026-01-01T00:00:00">
                  <zipfileset dir="${project.build.directory}/weir" prefix="${top}" includes="bin/*" filemode="755"/>
                  <zipfileset dir="${project.build.directory}/weir" prefix="${top}" excludes="bin/** rehearsal/*.jsa .sources"/>
                </zip>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
