package weir.osgi;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weir.api.algebra.SheddingSteps;

/** The directions of dependence, checked on the jars that are shipped. */
class ArchitectureIT {
    private static final Pattern IMPORT = Pattern.compile("import (?:static )?([a-z0-9.]+)\\.[A-Z]");
    private static final Map<String, Attributes> MANIFESTS = new TreeMap<>();
    private static JavaClasses weir;

    @BeforeAll
    static void readTheJars() throws IOException {
        var urls = new ArrayList<URL>();
        for (Path bundle : BuildPaths.bundles(BuildPaths.features())) {
            if (bundle.getFileName().toString().startsWith("weir-")) {
                urls.add(contents(bundle));
                try (var jar = new JarFile(bundle.toFile())) {
                    Attributes headers = jar.getManifest().getMainAttributes();
                    MANIFESTS.put(headers.getValue("Bundle-SymbolicName"), headers);
                }
            }
        }
        urls.add(contents(BuildPaths.DISTRIBUTION.resolve("lib/weir-launcher.jar")));
        weir = new ClassFileImporter().importUrls(urls);
    }

    private static URL contents(Path jar) throws IOException {
        return URI.create("jar:" + jar.toUri() + "!/weir/").toURL();
    }

    @Test
    void bundlesAndTheLauncherKnowEachOtherThroughTheApiAndSupportAlone() {
        slices().matching("weir.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(alwaysTrue(), resideInAnyPackage("weir.api..", "weir.support.."))
                .check(weir);
    }

    @Test
    void thePartsOfTheEngineDependOnEachOtherInOneDirection() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("planner")
                .definedBy("weir.engine.planner..")
                .layer("runtime")
                .definedBy("weir.engine.runtime..")
                .layer("cluster")
                .definedBy("weir.engine.cluster..")
                .layer("session")
                .definedBy("weir.engine.session..")
                .layer("service")
                .definedBy("weir.engine")
                .whereLayer("planner")
                .mayNotAccessAnyLayer()
                .whereLayer("runtime")
                .mayOnlyAccessLayers("planner")
                .whereLayer("cluster")
                .mayOnlyAccessLayers("planner", "runtime")
                .whereLayer("session")
                .mayOnlyAccessLayers("planner", "runtime", "cluster")
                .ensureAllClassesAreContainedInArchitectureIgnoring(resideOutsideOfPackage("weir.engine.."))
                .check(weir);
    }

    @Test
    void thePlannerKnowsNoSheddingStep() {
        noClasses()
                .that()
                .resideInAPackage("weir.engine.planner..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(SheddingSteps.class)
                .check(weir);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("weir.(**)").should().beFreeOfCycles().check(weir);
    }

    /** Only a profile builds these, so their imports are read. */
    @ParameterizedTest
    @ValueSource(strings = {"../../launcher/flink", "../benchmark"})
    void noPackagesOfAnOptionalModuleFormACycle(Path module) throws IOException {
        Path root = module.resolve("src/main/java");
        var imports = new TreeMap<String, Set<String>>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String own = root.relativize(file.getParent()).toString().replace(File.separatorChar, '.');
                IMPORT.matcher(Files.readString(file))
                        .results()
                        .map(found -> found.group(1))
                        .filter(other -> !other.equals(own))
                        .forEach(imports.computeIfAbsent(own, first -> new TreeSet<>())::add);
            }
        }
        assertThat(imports).hasSizeGreaterThan(1);
        for (boolean removed = true; removed; ) {
            removed = imports.values().removeIf(others -> Collections.disjoint(others, imports.keySet()));
        }
        assertThat(imports.keySet())
                .as("packages that are in a cycle, or depend on one")
                .isEmpty();
    }

    @Test
    void noTwoClassesHaveOneSimpleName() {
        Map<String, List<String>> byName = weir.stream()
                .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                .collect(groupingBy(JavaClass::getSimpleName, mapping(JavaClass::getName, toList())));

        assertThat(byName.values())
                .isNotEmpty()
                .filteredOn(names -> names.size() > 1)
                .isEmpty();
    }

    @Test
    void theApiNeedsNothingButTheJdkAndTheDetectorThatItCarries() {
        classes()
                .that()
                .resideInAPackage("weir.api..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "weir.api..", "java..", "org.jspecify..", "org.osgi.annotation..", "com.ibm.icu.text..")
                .check(weir);
    }

    @ParameterizedTest
    @CsvSource({
        "org.apache.jena, quality",
        "org.apache.datasketches, sketches",
        "org.apache.hc, network",
        "org.apache.kafka, kafka",
        "org.postgresql, jdbc"
    })
    void aNestedLibraryStaysInsideItsBundle(String library, String bundle) {
        noClasses()
                .that()
                .resideOutsideOfPackage("weir." + bundle + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library + "..")
                .check(weir);
        assertThat(MANIFESTS.get("weir." + bundle).getValue("Bundle-ClassPath")).contains("lib/");
        assertThat(MANIFESTS.values())
                .flatMap(headers -> headers.getValue("Import-Package"), headers -> headers.getValue("Export-Package"))
                .noneMatch(packages -> String.valueOf(packages).contains(library));
    }

    @Test
    void plugInsAreUnawareOfTheFramework() {
        noClasses()
                .that()
                .resideOutsideOfPackages("weir.engine..", "weir.shell..", "weir.launcher..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.osgi.framework..")
                .check(weir);
    }

    @Test
    void noStaticFieldChangesOutsideGeneratedParsers() {
        fields().that()
                .areStatic()
                .and()
                .areDeclaredInClassesThat()
                .resideOutsideOfPackage("..grammar")
                .should()
                .beFinal()
                .check(weir);
    }

    @Test
    void nothingUsesJavaSerialisation() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ObjectInputStream.class, ObjectOutputStream.class)
                .check(weir);
    }

    @Test
    void noBundleHasAnActivatorOrAWayAroundItsImports() {
        assertThat(MANIFESTS)
                .containsKeys("weir.api", "weir.engine")
                .allSatisfy((bundle, headers) -> assertThat(headers.keySet())
                        .as(bundle)
                        .map(Object::toString)
                        .doesNotContain("Bundle-Activator", "DynamicImport-Package", "Require-Bundle"));
    }

    @Test
    void onlySupportAndBundlesWithExtensionPointsExportPackages() {
        assertThat(MANIFESTS.keySet())
                .filteredOn(bundle -> MANIFESTS.get(bundle).getValue("Export-Package") != null)
                .contains("weir.api")
                .isSubsetOf("weir.api", "weir.support", "weir.completeness", "weir.quality");
    }
}
