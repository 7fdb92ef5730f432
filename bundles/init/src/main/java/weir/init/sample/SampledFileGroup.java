package weir.init.sample;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weir.api.data.Batch;
import weir.api.problem.RunException;
import weir.api.syntax.CqlQuoting;

/**
 * One or more files that have the same columns.
 *
 * @param paths relative to the folder of the draft
 * @param options those that the layout needs
 * @param doubts what was passed over
 */
public record SampledFileGroup(
        List<String> paths, List<String> headers, Map<String, String> options, List<String> doubts) {
    private static final int MOST_COLUMNS = 1000;

    /** The files, with those that are alike taken together. */
    public static List<SampledFileGroup> of(List<Path> files, SampleQueryRunner runner) {
        var groups = new ArrayList<SampledFileGroup>();
        for (Path file : files) {
            SampledFileGroup found = of(pathTo(file, runner.folder()), runner);
            int alike = IntStream.range(0, groups.size())
                    .filter(index -> groups.get(index).isLike(found))
                    .findFirst()
                    .orElse(-1);
            if (alike < 0) {
                groups.add(found);
            } else {
                groups.set(alike, groups.get(alike).plus(found));
            }
        }
        return groups;
    }

    /** A file far from the draft is named in full, since the two will hardly move together. */
    private static String pathTo(Path file, Path folder) {
        Path whole = file.toAbsolutePath().normalize();
        Path parent = Objects.requireNonNullElse(folder.getParent(), folder);
        return (whole.startsWith(parent) && parent.getNameCount() > 0 ? folder.relativize(whole) : whole)
                .toString()
                .replace(File.separatorChar, '/');
    }

    private static SampledFileGroup of(String path, SampleQueryRunner runner) {
        var doubts = new ArrayList<String>();
        Batch outline = runner.rows(
                "CREATE TABLE outline (name STRING, \"format\" STRING, header STRING, comment STRING, records STRING) WITH (path = %s, format = 'outline'); SELECT * FROM outline"
                        .formatted(CqlQuoting.text(path)),
                MOST_COLUMNS,
                doubts::add);
        if (outline.isEmpty()) {
            throw new RunException(path + ": has no column with a name and plain values");
        }
        var options = new LinkedHashMap<String, String>();
        String format = String.valueOf(outline.column(1).value(0));
        boolean isCalledJson = path.matches("(?i).*\\.(json|jsonl|ndjson)(\\.gz)?");
        if (format.equals("csv") == isCalledJson) {
            options.put("format", format);
        }
        if ("false".equals(outline.column(2).value(0))) {
            options.put("header", "false");
        }
        if (outline.column(3).value(0) instanceof String mark) {
            options.put("comment", mark);
        }
        if (outline.column(4).value(0) instanceof String records) {
            options.put("records", records);
        }
        return new SampledFileGroup(
                List.of(path),
                IntStream.range(0, outline.size())
                        .mapToObj(row -> String.valueOf(outline.column(0).value(row)))
                        .distinct()
                        .toList(),
                options,
                doubts);
    }

    private boolean isLike(SampledFileGroup other) {
        return Set.copyOf(headers).equals(Set.copyOf(other.headers)) && options.equals(other.options);
    }

    private SampledFileGroup plus(SampledFileGroup other) {
        return new SampledFileGroup(
                Stream.concat(paths.stream(), other.paths.stream()).distinct().toList(), headers, options, doubts);
    }

    public boolean hasHeader() {
        return !options.containsKey("header");
    }

    /** The value of the option: a path, or a glob of just these files. */
    public String path() {
        if (paths.size() == 1) {
            return paths.get(0);
        }
        String start = paths.stream().reduce(SampledFileGroup::commonStart).orElseThrow();
        int cut = start.lastIndexOf('/') + 1;
        String extension = paths.get(0).replaceFirst(".*?((\\.\\w+)?(\\.gz)?)$", "$1");
        String end = paths.stream().allMatch(path -> path.endsWith(extension)) ? extension : "";
        return paths.stream()
                .map(path ->
                        path.substring(cut, path.length() - end.length()).replaceAll("[\\\\*?\\[\\]{},]", "\\\\$0"))
                .collect(Collectors.joining(",", start.substring(0, cut) + "{", "}" + end));
    }

    /** Its path and some options, as WITH takes them. */
    public String optionsInCql(Map<String, String> others) {
        return "path = " + CqlQuoting.text(path())
                + others.entrySet().stream()
                        .map(option -> ", " + option.getKey() + " = " + CqlQuoting.text(option.getValue()))
                        .collect(Collectors.joining());
    }

    /** What the files' names have in common, without an extension or a date. */
    public String title() {
        String start = paths.stream()
                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                .reduce(SampledFileGroup::commonStart)
                .orElseThrow();
        String stem = start.replaceFirst("\\..*", "").replaceFirst("[-_ ][-_ \\d]*$", "");
        return stem.codePoints().anyMatch(Character::isLetter) ? stem : "readings";
    }

    private static String commonStart(String one, String other) {
        int end = Arrays.mismatch(one.toCharArray(), other.toCharArray());
        return end < 0 ? one : one.substring(0, end);
    }
}
