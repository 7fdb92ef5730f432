@echo off
rem Starts Weir's command line. JAVA_HOME picks the Java, and JAVA_OPTS adds options for it, such as -Xmx256m.
setlocal
set "home=%~dp0.."
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
if not defined JAVA_OPTS set "JAVA_OPTS=-XX:+UseParallelGC -XX:MaxNewSize=96m"

"%java%" %JAVA_OPTS% -XX:-UsePerfData -Dfile.encoding=UTF-8 -XX:+DisplayVMOutputToStderr --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow ^
    -cp "%home%\lib\*;%home%\bundles\core\*;%home%\bundles\completeness\*;%home%\flink\*" weir.launcher.Main %*
exit /b %errorlevel%
