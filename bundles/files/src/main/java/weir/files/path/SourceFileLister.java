package weir.files.path;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.io.Endpoint;
import weir.api.problem.NameSuggestion;
import weir.api.problem.RunException;

/** Finds the files that a location stands for, in the order of their names. */
public final class SourceFileLister {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final int WIDEST_NUMBER = 20;
    private static final int MOST_NEIGHBOURS = 10_000;

    private final Endpoint endpoint;
    private final PathOptionParser location;
    private Set<Path> passedOver = Set.of();

    public SourceFileLister(Endpoint endpoint, PathOptionParser location) {
        this.endpoint = endpoint;
        this.location = location;
    }

    public List<Path> run() throws IOException {
        Path path = location.path();
        if (Files.isDirectory(path)) {
            return inFolder(path);
        }
        if (Files.exists(path)) {
            return List.of(path);
        }
        Glob glob = glob().orElse(null);
        List<Path> found = glob == null ? List.of() : glob.files();
        if (found.isEmpty()) {
            throw new RunException(absence());
        }
        return found;
    }

    /** The files to follow at the moment, which may be none. In a folder, those of other extensions may be rotated or half written. */
    public List<Path> present() throws IOException {
        Path path = location.path();
        if (Files.isDirectory(path)) {
            Map<Boolean, List<Path>> known = byKnownExtension(below(path, Integer.MAX_VALUE, false));
            Set<Path> others = new HashSet<>(requireNonNull(known.get(false)));
            others.stream()
                    .filter(other -> !passedOver.contains(other))
                    .sorted()
                    .forEach(this::passOver);
            passedOver = others;
            return requireNonNull(known.get(true));
        }
        if (Files.isRegularFile(path)) {
            return List.of(path);
        }
        if (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path)) {
            throw new RunException(location.text()
                    + ": only a regular file can be followed; give a pipe as standard input, with path = '-'");
        }
        Glob glob = glob().orElse(null);
        return glob == null ? List.of() : glob.files();
    }

    /** Whether a file would be among those {@link #present}, if it were there. */
    public boolean covers(Path file) throws IOException {
        Path path = whole(location.path());
        Path other = whole(file);
        return other.equals(path)
                || FilesBeingRead.among(List.of(path)).covers(other)
                || (other.startsWith(path) && !isHidden(path.relativize(other)) && hasKnownExtension(other))
                || glob().filter(glob -> other.startsWith(whole(glob.base))
                                && glob.matches(whole(glob.base).relativize(other)))
                        .isPresent();
    }

    /** Says that nothing was found, and where it was looked for. */
    public String absence() throws IOException {
        if (Files.isDirectory(location.path())) {
            return location.text() + ": the folder has no file to read";
        }
        Glob glob = glob().orElse(null);
        return glob == null ? missing(location.path()) : location.text() + ": no file matches, in " + whole(glob.base);
    }

    /** Beside files of a known format, the others are likely to be notes. */
    private List<Path> inFolder(Path folder) throws IOException {
        List<Path> all = below(folder, Integer.MAX_VALUE, false);
        if (all.isEmpty()) {
            throw new RunException(location.text() + ": the folder has no files");
        }
        Map<Boolean, List<Path>> known = byKnownExtension(all);
        List<Path> chosen = requireNonNull(known.get(true));
        if (chosen.isEmpty()) {
            return all;
        }
        requireNonNull(known.get(false)).forEach(this::passOver);
        return chosen;
    }

    private Map<Boolean, List<Path>> byKnownExtension(List<Path> files) {
        return files.stream().collect(Collectors.partitioningBy(this::hasKnownExtension));
    }

    private void passOver(Path file) {
        endpoint.warnings()
                .warn(
                        "files passed over",
                        location.nameOf(file) + ": is passed over for its extension; a glob can include it");
    }

    private boolean hasKnownExtension(Path file) {
        String name =
                PathOptionParser.contentName(file.getFileName().toString()).toLowerCase(Locale.ROOT);
        return endpoint.format(name).extensions().stream().anyMatch(extension -> name.endsWith("." + extension));
    }

    private Optional<Glob> glob() {
        Matcher wildcard = WILDCARD.matcher(location.text());
        if (!wildcard.find()) {
            return Optional.empty();
        }
        int cut = location.text().lastIndexOf('/', wildcard.start()) + 1;
        Path base = location.folder().resolve(location.text().substring(0, cut));
        String text = location.text().substring(cut);
        try {
            return Optional.of(new Glob(
                    base,
                    text,
                    base.getFileSystem().getPathMatcher("glob:" + text),
                    base.getFileSystem().getPathMatcher("glob:" + text.replace("**/", ""))));
        } catch (PatternSyntaxException wrong) {
            throw new RunException(
                    location.text() + ": is neither a file nor a glob: " + wrong.getDescription(), wrong);
        }
    }

    /** @param shallow lets two stars stand for no folder at all */
    private record Glob(Path base, String text, PathMatcher deep, PathMatcher shallow) {
        boolean matches(Path relative) {
            return deep.matches(relative) || shallow.matches(relative);
        }

        List<Path> files() throws IOException {
            int depth = text.contains("**") ? Integer.MAX_VALUE : text.split("/", -1).length;
            return Files.isDirectory(base)
                    ? below(base, depth, text.startsWith(".")).stream()
                            .filter(file -> matches(base.relativize(file)))
                            .toList()
                    : List.of();
        }
    }

    private static Path whole(Path path) {
        return path.toAbsolutePath().normalize();
    }

    private static List<Path> below(Path folder, int depth, boolean hiddenToo) throws IOException {
        try (Stream<Path> paths = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(path -> !Files.isDirectory(path) && (hiddenToo || !isHidden(folder.relativize(path))))
                    .map(path -> Map.entry(sortKey(path), path))
                    .sorted(Map.Entry.comparingByKey())
                    .map(Map.Entry::getValue)
                    .toList();
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    /** Also the lock files that office programs leave. */
    private static boolean isHidden(Path relative) {
        for (Path part : relative) {
            if (part.toString().startsWith(".") || part.toString().startsWith("~$")) {
                return true;
            }
        }
        return false;
    }

    /** Puts part-2 before part-10. */
    private static String sortKey(Path path) {
        return DIGITS.matcher(path.toString())
                        .replaceAll(number -> "0"
                                        .repeat(Math.max(
                                                0,
                                                WIDEST_NUMBER - number.group().length()))
                                + number.group())
                + "\0" + path;
    }

    private String missing(Path path) throws IOException {
        Path whole = whole(path);
        Path parent = whole.getParent();
        Optional<String> nearest = Optional.empty();
        if (parent != null && Files.isDirectory(parent) && Files.isReadable(parent)) {
            try (Stream<Path> neighbours = Files.list(parent)) {
                nearest = NameSuggestion.nearest(
                        whole.getFileName().toString(),
                        neighbours
                                .limit(MOST_NEIGHBOURS)
                                .map(file -> file.getFileName().toString())
                                .sorted()
                                .toList());
            }
        }
        return location.text() + ": there is no such file (looked for " + whole + ")"
                + nearest.map(name -> "; did you mean '" + name + "'?").orElse("");
    }
}
