package weir.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * No bundle but the engine tests another's step by the name of its kind to learn a property: it asks a {@code PlanPropertyLookup}. The
 * compiler copies names into the code that tests them, so this reads the instructions of the jars that are shipped.
 */
class NoStepKindNameChecksIT {
    private static final String PLAN = "weir/api/plan/Plan";
    private static final String ANY_NAME = "?";

    /**
     * A rewrite may match the steps of the algebra that it changes, moves or replaces. No test can tell that from learning a property,
     * so each is listed, and one more must be added on purpose.
     */
    private static final Map<String, String> REWRITES = Map.ofEntries(
            Map.entry("AddLabelStepsRewrite", "aggregate filter project rank"),
            Map.entry("AggregateToWindowPlanPath", "filter join project unnest window"),
            Map.entry("ContinuousLabelRewrite", "project"),
            Map.entry("DelayWindowsForEvidenceRewrite", "window"),
            Map.entry("DropDamagedRowsKind", "scan"),
            Map.entry("MeasurementErrorPropagation", "project"),
            Map.entry("StepWithAddedColumns", "aggregate changes frame project union"),
            Map.entry("FoldConstants", "filter join project"),
            Map.entry("InnerJoins", "filter join"),
            Map.entry("KeepRowTimesForRevisions", "aggregate"),
            Map.entry("LabelCallFinder", "filter"),
            Map.entry("LabelPlacement", "aggregate changes filter join project rank union"),
            Map.entry("PushLimitIntoRank", "filter project rank"),
            Map.entry("MergeProjections", "project"),
            Map.entry("PushDownShedSelection", "scan"),
            Map.entry("PruneColumns", "aggregate project unnest"),
            Map.entry("PushFilters", "filter join project scan unnest window"),
            Map.entry("PushDownShedding", "choose shed"),
            Map.entry("RemoveNeedlessTimeSorts", "reorder"),
            Map.entry("SkipUnneededRetractions", "aggregate changes filter project"),
            Map.entry("UseSlicedWindowAggregates", "aggregate project"),
            Map.entry("UncertainStepRewriter", "aggregate changes filter frame join lag project rank union window"),
            Map.entry("GaussianSumRewrite", "aggregate"));

    @Test
    void onlyARewriteMatchesAStepOfAnotherBundleAndOnlyThoseThatItRewrites() throws IOException {
        var tested = new TreeMap<String, String>();
        for (Path bundle : BuildPaths.bundles(BuildPaths.features())) {
            if (bundle.getFileName().toString().matches("weir-(?!api|engine).*")) {
                foreignNamesTestedIn(bundle).forEach((type, names) -> tested.put(type, String.join(" ", names)));
            }
        }

        assertThat(tested).isEqualTo(new TreeMap<>(REWRITES));
    }

    /** By the simple names of top-level classes. A bundle's own steps are those whose names its {@code KIND} constants spell. */
    private static Map<String, Set<String>> foreignNamesTestedIn(Path bundle) throws IOException {
        var tested = new TreeMap<String, Set<String>>();
        var own = new HashSet<Object>();
        if (bundle.getFileName().toString().startsWith("weir-shedders")) {
            // It runs these, and the API spells them for the engine.
            own.addAll(List.of("choose", "shed"));
        }
        try (var jar = new JarFile(bundle.toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().matches("weir/.*\\.class")) {
                    var type = new ClassNode();
                    new ClassReader(jar.getInputStream(entry))
                            .accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
                    type.fields.stream()
                            .filter(field -> field.name.equals("KIND"))
                            .forEach(field -> own.add(field.value));
                    Set<String> names =
                            tested.computeIfAbsent(type.name.replaceAll(".*/|\\$.*", ""), unused -> new TreeSet<>());
                    type.methods.forEach(method -> names.addAll(namesTestedIn(method)));
                }
            }
        }
        tested.values().forEach(names -> names.removeIf(own::contains));
        tested.values().removeIf(Set::isEmpty);
        return tested;
    }

    /** Those given to {@code Plan.is}, and where {@code Plan.kind} is called, those that a switch, equals or a collection compares. */
    private static Set<String> namesTestedIn(MethodNode method) {
        boolean readsKind =
                Stream.of(method.instructions.toArray()).anyMatch(instruction -> calls(instruction, PLAN, "kind"));
        var names = new HashSet<String>();
        for (AbstractInsnNode instruction : method.instructions) {
            boolean compares = calls(instruction, "java/lang/String", "(equals|startsWith|endsWith|contains|matches).*")
                    || calls(instruction, "java/util/.*", "contains|containsKey|get");
            AbstractInsnNode argument = instruction.getPrevious();
            if ((calls(instruction, PLAN, "is") || (readsKind && compares))
                    && argument instanceof LdcInsnNode constant) {
                names.add(constant.cst.toString());
            } else if (calls(instruction, PLAN, "is") || (compares && calls(argument, PLAN, "kind"))) {
                names.add(ANY_NAME);
            }
        }
        return names;
    }

    private static boolean calls(AbstractInsnNode instruction, String owner, String name) {
        return instruction instanceof MethodInsnNode call && call.owner.matches(owner) && call.name.matches(name);
    }
}
