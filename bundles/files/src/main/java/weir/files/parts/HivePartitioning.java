package weir.files.parts;

import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.ValueText;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.support.rows.BoxedRow;

/** Divides a result's columns into those that name a row's folder, as in {@code day=2024-05-01/street=Elm}, and those of its file. */
public final class HivePartitioning {
    public static final Parameter PARTITION_BY = Parameter.optional(
            "partition_by", Parameter.Kind.TEXT, "the columns whose values name the folders of a sink's files");

    /** In bytes, on most file systems. */
    static final int LONGEST_NAME = 255;

    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007f" + (File.separatorChar == '\\' ? " <>|" : "");

    private final List<Field> keys;
    private final int[] keyColumns;
    private final int[] otherColumns;
    private final Schema others;
    private final ZoneId zone;

    /** @param schema empty before any query is known */
    HivePartitioning(Options options, Schema schema, ZoneId zone) {
        this.zone = zone;
        List<String> names = options.list(PARTITION_BY);
        if (options.has(PARTITION_BY) && names.isEmpty()) {
            throw options.wrong(PARTITION_BY, "one or more of the result's columns");
        }
        keys = schema.size() == 0
                ? List.of()
                : names.stream()
                        .map(name -> schema.find(name)
                                .orElseThrow(() -> ScriptException.unknown(
                                        options.placeOf(PARTITION_BY), "column", name, schema.names())))
                        .toList();
        if (keys.stream().distinct().count() < keys.size()) {
            throw options.wrong(PARTITION_BY, "a list that has each column once");
        }
        if (!keys.isEmpty() && keys.size() == schema.size()) {
            throw new ScriptException(
                    options.placeOf(PARTITION_BY),
                    "partition_by takes every column, which leaves none for the files; select another, or name fewer");
        }
        others = new Schema(
                schema.fields().stream().filter(field -> !keys.contains(field)).toList());
        keyColumns = schema.indexesOf(keys.stream().map(Field::name).toList());
        otherColumns = schema.indexesOf(others.names());
    }

    List<Type> keyTypes() {
        return keys.stream().map(Field::type).toList();
    }

    List<Column> keysOf(Batch rows) {
        return rows.columns(keyColumns);
    }

    Schema fileColumns() {
        return others;
    }

    Batch fileColumnsOf(Batch rows) {
        return rows.with(rows.columns(otherColumns));
    }

    /** One of the folders that it may give. */
    String exampleFolder() {
        return folderOf(BoxedRow.ofNulls(keys.size())).orElse("");
    }

    /** The folders for some values of the keys, each with a slash after it. Empty if the name of one would be too long. */
    Optional<String> folderOf(BoxedRow values) {
        var folder = new StringJoiner("/", "", "/").setEmptyValue("");
        for (int key = 0; key < keys.size(); key++) {
            String name = escape(keys.get(key).name()) + "="
                    + nameOf(values.get(key), keys.get(key).type());
            if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
                return Optional.empty();
            }
            folder.add(name);
        }
        return Optional.of(folder.toString());
    }

    /** A text that a reader would take for NULL has its first letter escaped. */
    private String nameOf(@Nullable Object value, Type type) {
        if (value == null || value.equals("")) {
            return NULL;
        }
        String text = type == Type.TIMESTAMP
                ? localTime((Long) value)
                : String.valueOf(new ValueText(zone).of(Column.repeat(type, value, 1), 0));
        return text.equals(NULL) || text.equalsIgnoreCase("null")
                ? percentEncoded(text.substring(0, 1)) + text.substring(1)
                : escape(text);
    }

    /** A date for the start of a day. A time has an offset only when it comes for the second time. */
    private String localTime(long millis) {
        ZonedDateTime time = Instant.ofEpochMilli(millis).atZone(zone);
        if (time.equals(time.toLocalDate().atStartOfDay(zone))) {
            return time.toLocalDate().toString();
        }
        return time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time)
                + (time.equals(time.withEarlierOffsetAtOverlap()) ? "" : time.getOffset());
    }

    private static String escape(String text) {
        var escaped = new StringBuilder();
        text.codePoints().forEach(letter -> {
            String plain = Character.toString(letter);
            boolean isSafe = letter >= ' ' && ESCAPED.indexOf(letter) < 0 && (letter < 0x80 || isInPaths(plain));
            escaped.append(isSafe ? plain : percentEncoded(plain));
        });
        return escaped.toString();
    }

    /** A process with an ASCII locale can name no other letter. */
    private static boolean isInPaths(String letter) {
        try {
            return Path.of(letter).toString().equals(letter);
        } catch (InvalidPathException unmappable) {
            return false;
        }
    }

    private static String percentEncoded(String text) {
        return HexFormat.of().withPrefix("%").withUpperCase().formatHex(text.getBytes(StandardCharsets.UTF_8));
    }
}
