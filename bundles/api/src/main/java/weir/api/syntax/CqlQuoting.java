package weir.api.syntax;

/** Puts a user's text into CQL so that it stays what it is. */
public final class CqlQuoting {
    private CqlQuoting() {}

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String text(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
