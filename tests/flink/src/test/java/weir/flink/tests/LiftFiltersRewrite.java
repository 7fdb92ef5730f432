package weir.flink.tests;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import weir.api.algebra.Filter;
import weir.api.algebra.Project;
import weir.api.algebra.Scan;
import weir.api.algebra.WindowStep;
import weir.api.bind.PlanContext;
import weir.api.bind.Rewrite;
import weir.api.plan.Plan;
import weir.api.plugin.Description;

/**
 * A rewrite that the tests install as a bundle. It tests a filter's conditions after a timed window and no longer before it, and puts a
 * projection over every scan.
 */
public final class LiftFiltersRewrite implements Rewrite {
    /** Writes its bundle. */
    static Path bundleIn(Path folder) throws IOException {
        String name = LiftFiltersRewrite.class.getName();
        var manifest = new Manifest();
        Map.of(
                        "Manifest-Version", "1.0",
                        "Bundle-ManifestVersion", "2",
                        "Bundle-SymbolicName", "lift-filters",
                        "Import-Package", "weir.api.algebra,weir.api.bind,weir.api.plan,weir.api.plugin",
                        "DynamicImport-Package", "weir.api.*",
                        "Service-Component", "component.xml")
                .forEach(manifest.getMainAttributes()::putValue);
        Path jar = folder.resolve("lift-filters.jar");
        String file = name.replace('.', '/') + ".class";
        try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            out.putNextEntry(new ZipEntry(file));
            Files.copy(Path.of("target/test-classes", file), out);
            out.putNextEntry(new ZipEntry("component.xml"));
            out.write("""
                    <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.3.0" name="%1$s">
                      <implementation class="%1$s"/>
                      <service><provide interface="%2$s"/></service>
                    </scr:component>""".formatted(name, Rewrite.class.getName()).getBytes(StandardCharsets.UTF_8));
        }
        return jar;
    }

    @Override
    public Description describe() {
        return Description.of("lift-filters", "A test's own.");
    }

    @Override
    public Phase phase() {
        return Phase.IMPLEMENT;
    }

    @Override
    public Plan apply(Plan plan, PlanContext context) {
        return plan.transform(step -> {
            if (step.is(WindowStep.KIND) && step.input().is(Filter.KIND)) {
                return step.input().withInput(step.withInput(step.input().input()));
            }
            return step.is(Scan.KIND) ? Project.keeping(step).plan() : step;
        });
    }
}
