package weir.functions.text;

import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.functions.kernel.ArgumentCursor;
import weir.functions.kernel.FunctionCallSite;

/** The longest text that a function may build. It is checked before the text is made. */
public record TextLengthLimit(long characters) {
    static final Parameter SETTING = Parameter.withDefault(
            "max_text_length",
            Parameter.Kind.INTEGER,
            "100000",
            "the most characters in a text that a function builds");

    /** Well within the length of any JVM's strings. */
    private static final int HIGHEST = 500_000_000;

    public static TextLengthLimit at(FunctionCallSite site) {
        Options settings = site.surroundings().settings();
        long characters = settings.integer(SETTING);
        if (characters < 1 || characters > HIGHEST) {
            throw settings.wrong(SETTING, "from 1 to " + HIGHEST);
        }
        return new TextLengthLimit(characters);
    }

    public boolean allows(long length) {
        return length <= characters;
    }

    public void check(long length, ArgumentCursor row) {
        if (!allows(length)) {
            throw row.failure(complaint());
        }
    }

    public String complaint() {
        return "the result is longer than " + characters + " characters; SET " + SETTING.name() + " to allow more";
    }
}
