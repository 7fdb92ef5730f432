package weir.shell.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import weir.api.engine.Job;
import weir.api.engine.Query;
import weir.api.engine.Session;
import weir.api.plugin.Options;
import weir.api.problem.ScriptException;
import weir.api.syntax.Script;
import weir.api.syntax.ScriptFile;
import weir.shell.BundleInstaller;
import weir.shell.SharedShellSession;

/** Keeps the session and the bundles in step with the deploy folder. What cannot be deployed leaves all as it was, and is tried again after each change. */
final class Deployer {
    private static final Pattern JAR = Pattern.compile("(?i).*\\.jar");
    private static final Pattern SCRIPT = Pattern.compile("(?i).*\\.(cql|flow)");
    private static final Pattern ONTOLOGY = Pattern.compile("(?i).*\\.(ttl|rdf|owl|jsonld|rules)");

    private final Path folder;
    private final FolderChangeDetector changes;
    private final SharedShellSession session;
    private final BundleInstaller bundles;
    private final Options settings;
    private final Map<Path, Bundle> installed = new HashMap<>();

    private List<Path> atStart = List.of();

    /** Each with what was last said of it. */
    private final Map<Path, String> refused = new TreeMap<>();

    Deployer(Path folder, SharedShellSession session, BundleInstaller bundles, Options settings) {
        this.folder = folder;
        this.session = session;
        this.bundles = bundles;
        this.settings = settings;
        changes = new FolderChangeDetector(folder);
    }

    /** At the start, the jars come first, since the queries of the last checkpoint may need them. */
    void installJars() throws IOException {
        // A file counts once it has been seen twice.
        changes.look();
        atStart = changes.look();
        deployAll(atStart.stream()
                .filter(file -> folder.equals(file.getParent()) && is(JAR, file))
                .collect(Collectors.toCollection(TreeSet::new)));
    }

    /** Deploys the rest of what was there at the start, and takes away the scripts that have gone since the last checkpoint. */
    void catchUp(List<Session.Restored> restored) {
        Stream<Path> earlier = restored.stream()
                // One that was posted or typed has no path for a name.
                .filter(script -> script.script().folder().equals(folder)
                        && script.script()
                                .name()
                                .contains(folder.getFileSystem().getSeparator()))
                .map(script -> folder.resolve(script.script().name()));
        take(Stream.concat(earlier, atStart.stream())
                .filter(file -> !is(JAR, file))
                .distinct()
                .toList());
    }

    /** Deploys a script that is not in the folder, once. A fault in it stops the start. */
    void deployFromElsewhere(Path script) {
        Job job = session.session().deploy(ScriptFile.read(script, settings));
        job.queries().forEach(session::mind);
        job.start();
        session.tell(script.getFileName() + " is deployed");
    }

    void look() throws IOException {
        take(changes.look());
    }

    private void take(List<Path> changed) {
        if (changed.isEmpty()) {
            return;
        }
        changed.forEach(refused::remove);
        var waiting = new TreeSet<Path>(
                Comparator.comparing((Path file) -> !is(JAR, file)).thenComparing(file -> file));
        changed.stream()
                .filter(file -> folder.equals(file.getParent()) && (is(JAR, file) || is(SCRIPT, file)))
                .forEach(waiting::add);
        // Trying a jar again would suspend the queries of the one before it, so that takes another jar.
        refused.keySet().stream()
                .filter(file -> !is(JAR, file) || changed.stream().anyMatch(other -> is(JAR, other)))
                .forEach(waiting::add);
        boolean anyWasRunning = !session.session().queries().isEmpty();
        deployAll(waiting);
        List<String> ontologies = changed.stream()
                .filter(file -> is(ONTOLOGY, file))
                .map(file -> folder.relativize(file).toString())
                .toList();
        if (anyWasRunning && !ontologies.isEmpty()) {
            reload(ontologies);
        }
    }

    /** One may build on another that comes later, so it goes round for as long as any succeeds. */
    private void deployAll(Set<Path> waiting) {
        var failures = new TreeMap<Path, String>();
        boolean anyDeployed = true;
        while (anyDeployed) {
            failures.clear();
            anyDeployed = waiting.removeIf(file -> {
                deploy(file).ifPresentOrElse(failure -> failures.put(file, failure), () -> refused.remove(file));
                return !failures.containsKey(file);
            });
        }
        failures.forEach((file, failure) -> {
            if (!failure.equals(refused.put(file, failure))) {
                session.tell(file.getFileName() + " is not deployed, and all stays as it was:\n" + failure);
            }
        });
    }

    /** Gives what went wrong. */
    private Optional<String> deploy(Path file) {
        try {
            boolean exists = Files.exists(file);
            String started = "";
            if (is(JAR, file)) {
                deployJar(file, exists);
            } else {
                Job job = session.session()
                        .deploy(exists ? ScriptFile.read(file, settings) : new Script(file.toString(), "", folder));
                job.queries().forEach(session::mind);
                job.start();
                started = job.queries().stream().map(Query::name).collect(Collectors.joining(", "));
            }
            session.tell(file.getFileName()
                    + (exists ? " is deployed" : " is removed")
                    + (started.isEmpty() ? "" : ", and starts " + started));
            return Optional.empty();
        } catch (ScriptException wrong) {
            return Optional.of(String.valueOf(wrong.getMessage()));
        } catch (IOException
                | BundleException
                | RuntimeException
                | LinkageError
                | VirtualMachineError
                | AssertionError failure) {
            return Optional.of(failure.toString());
        }
    }

    private void deployJar(Path file, boolean exists) throws IOException, BundleException {
        Bundle before = exists ? installed.put(file, bundles.install(file)) : installed.remove(file);
        if (before != null && !installed.containsValue(before)) {
            bundles.uninstall(before);
        }
    }

    private void reload(List<String> files) {
        try {
            session.session().reload().forEach(session::tell);
            files.forEach(file -> session.tell(file + " has been read again"));
        } catch (ScriptException wrong) {
            session.tell("the queries of a broken ontology go on under the old one, and all others follow theirs:\n"
                    + wrong.getMessage());
        } catch (RuntimeException | LinkageError | VirtualMachineError | AssertionError failure) {
            session.tell("the queries go on under their old ontologies: " + failure);
        }
    }

    private static boolean is(Pattern kind, Path file) {
        return kind.matcher(file.getFileName().toString()).matches();
    }
}
