package weir.api.data;

import java.util.ArrayList;

/** Reads what {@link Type#name()} gives, and no other spelling. */
final class TypeNameParser {
    private final String text;
    private int position;

    private TypeNameParser(String text) {
        this.text = text;
    }

    static Type parse(String name) {
        var parser = new TypeNameParser(name);
        Type type = parser.type();
        if (parser.position < name.length()) {
            throw parser.unknown();
        }
        return type;
    }

    /** A field's name, in double quotes unless it is one word. */
    static String quoted(String name) {
        return !name.isEmpty()
                        && !Character.isDigit(name.charAt(0))
                        && name.chars().allMatch(TypeNameParser::isInWord)
                ? name
                : '"' + name.replace("\"", "\"\"") + '"';
    }

    private Type type() {
        if (skip("DECIMAL(")) {
            int precision = Integer.parseInt(word());
            expect(", ");
            return before(")", Type.decimal(precision, Integer.parseInt(word())));
        }
        if (skip("ARRAY<")) {
            return before(">", Type.array(type()));
        }
        if (skip("MAP<")) {
            return before(">", Type.map(before(", ", type()), type()));
        }
        if (skip("ROW<")) {
            var fields = new ArrayList<Field>();
            do {
                fields.add(new Field(before(" ", fieldName()), type()));
            } while (skip(", "));
            return before(">", Type.row(fields));
        }
        return switch (word()) {
            case "BOOLEAN" -> Type.BOOLEAN;
            case "BIGINT" -> Type.BIGINT;
            case "DOUBLE" -> Type.DOUBLE;
            case "STRING" -> Type.STRING;
            case "TIMESTAMP" -> Type.TIMESTAMP;
            case "INTERVAL" -> Type.INTERVAL;
            case "BYTES" -> Type.BYTES;
            default -> throw unknown();
        };
    }

    private String fieldName() {
        if (!skip("\"")) {
            return word();
        }
        var name = new StringBuilder();
        while (position < text.length()) {
            if (skip("\"") && !text.startsWith("\"", position)) {
                return name.toString();
            }
            name.append(text.charAt(position++));
        }
        throw unknown();
    }

    private String word() {
        int start = position;
        while (position < text.length() && isInWord(text.charAt(position))) {
            position++;
        }
        return text.substring(start, position);
    }

    private static boolean isInWord(int character) {
        return character == '_' || Character.isLetterOrDigit(character);
    }

    private <T> T before(String next, T read) {
        expect(next);
        return read;
    }

    private void expect(String next) {
        if (!skip(next)) {
            throw unknown();
        }
    }

    private boolean skip(String next) {
        boolean found = text.startsWith(next, position);
        position += found ? next.length() : 0;
        return found;
    }

    private IllegalArgumentException unknown() {
        return new IllegalArgumentException("there is no type " + text);
    }
}
