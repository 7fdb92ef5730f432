package weir.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weir.api.io.Endpoint;
import weir.api.problem.RunException;
import weir.api.problem.Suggestion;

/** Finds the files that a location stands for, in the order of their names. */
final class FileSearch {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
    private static final Pattern DIGITS = Pattern.compile("\\d+");
    private static final int WIDEST_NUMBER = 20;
    private static final int MOST_NEIGHBOURS = 10_000;

    private final Endpoint endpoint;
    private final Location location;

    FileSearch(Endpoint endpoint, Location location) {
        this.endpoint = endpoint;
        this.location = location;
    }

    List<Path> run() throws IOException {
        Path path = location.path();
        if (Files.isDirectory(path)) {
            return inFolder(path);
        }
        if (Files.exists(path)) {
            return List.of(path);
        }
        Matcher wildcard = WILDCARD.matcher(location.text());
        if (!wildcard.find()) {
            throw missing(path);
        }
        int cut = location.text().lastIndexOf('/', wildcard.start()) + 1;
        return matching(
                location.folder().resolve(location.text().substring(0, cut)),
                location.text().substring(cut));
    }

    /** Beside files of a known format, the others are likely to be notes. */
    private List<Path> inFolder(Path folder) throws IOException {
        List<Path> all = below(folder, Integer.MAX_VALUE, false);
        if (all.isEmpty()) {
            throw new RunException(location.text() + ": the folder has no files");
        }
        Map<Boolean, List<Path>> known = all.stream().collect(Collectors.partitioningBy(this::hasKnownExtension));
        List<Path> chosen = requireNonNull(known.get(true));
        if (chosen.isEmpty()) {
            return all;
        }
        for (Path other : requireNonNull(known.get(false))) {
            endpoint.warnings()
                    .warn(
                            "files passed over",
                            location.nameOf(other) + ": is passed over for its extension; a glob can include it");
        }
        return chosen;
    }

    private boolean hasKnownExtension(Path file) {
        String name = Location.contentName(file.getFileName().toString()).toLowerCase(Locale.ROOT);
        return endpoint.format(name).extensions().stream().anyMatch(extension -> name.endsWith("." + extension));
    }

    private List<Path> matching(Path base, String glob) throws IOException {
        PathMatcher matcher;
        PathMatcher shallow;
        try {
            matcher = base.getFileSystem().getPathMatcher("glob:" + glob);
            shallow = base.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", ""));
        } catch (PatternSyntaxException wrong) {
            throw new RunException(
                    location.text() + ": is neither a file nor a glob: " + wrong.getDescription(), wrong);
        }
        int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
        List<Path> found = (Files.isDirectory(base) ? below(base, depth, glob.startsWith(".")) : List.<Path>of())
                .stream()
                        .filter(file ->
                                matcher.matches(base.relativize(file)) || shallow.matches(base.relativize(file)))
                        .toList();
        if (found.isEmpty()) {
            throw new RunException(location.text() + ": no file matches, in "
                    + base.toAbsolutePath().normalize());
        }
        return found;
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

    private RunException missing(Path path) throws IOException {
        Path whole = path.toAbsolutePath().normalize();
        Path parent = whole.getParent();
        Optional<String> nearest = Optional.empty();
        if (parent != null && Files.isDirectory(parent) && Files.isReadable(parent)) {
            try (Stream<Path> neighbours = Files.list(parent)) {
                nearest = Suggestion.nearest(
                        whole.getFileName().toString(),
                        neighbours
                                .limit(MOST_NEIGHBOURS)
                                .map(file -> file.getFileName().toString())
                                .sorted()
                                .toList());
            }
        }
        return new RunException(location.text() + ": there is no such file (looked for " + whole + ")"
                + nearest.map(name -> "; did you mean '" + name + "'?").orElse(""));
    }
}
