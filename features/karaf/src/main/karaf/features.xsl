<?xml version="1.0" encoding="UTF-8"?>
<!-- Turns features/pom.xml and the poms of its modules into Karaf's descriptor. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" xmlns:pom="http://maven.apache.org/POM/4.0.0"
    xmlns="http://karaf.apache.org/xmlns/features/v1.6.0" exclude-result-prefixes="pom">
  <xsl:output indent="yes"/>

  <xsl:variable name="version" select="/pom:project/pom:parent/pom:version"/>

  <xsl:template match="/pom:project">
    <features name="weir">
      <!-- init is a command of Weir's own launcher, and Karaf's whiteboard takes no Jakarta servlets. -->
      <xsl:for-each select="pom:modules/pom:module[not(. = 'karaf' or . = 'init' or . = 'web' or . = 'jetty')]">
        <xsl:variable name="module" select="document(concat(., '/pom.xml'), .)/pom:project"/>
        <feature name="weir-{.}" version="{$version}" description="{$module/pom:description}">
          <xsl:choose>
            <xsl:when test=". = 'core'">
              <feature>scr</feature>
            </xsl:when>
            <xsl:otherwise>
              <xsl:attribute name="install">manual</xsl:attribute>
              <feature version="{$version}">weir-core</feature>
            </xsl:otherwise>
          </xsl:choose>
          <xsl:apply-templates select="$module/pom:dependencies/pom:dependency"/>
        </feature>
      </xsl:for-each>
    </features>
  </xsl:template>

  <!-- Karaf has its own Declarative Services, Gogo and JLine. -->
  <xsl:template match="pom:dependency[pom:groupId = 'org.apache.felix' or pom:groupId = 'org.jline'
      or pom:artifactId = 'org.osgi.service.component' or starts-with(pom:artifactId, 'org.osgi.util.')]"/>

  <!-- Applications start at level 80, so they find every plug-in on offer. -->
  <xsl:template match="pom:dependency">
    <bundle start-level="70">
      <xsl:value-of select="concat('mvn:', pom:groupId, '/', pom:artifactId, '/')"/>
      <xsl:choose>
        <xsl:when test="pom:groupId = 'weir'">
          <xsl:value-of select="$version"/>
        </xsl:when>
        <xsl:otherwise>
          <xsl:value-of select="pom:version"/>
        </xsl:otherwise>
      </xsl:choose>
    </bundle>
  </xsl:template>
</xsl:stylesheet>
