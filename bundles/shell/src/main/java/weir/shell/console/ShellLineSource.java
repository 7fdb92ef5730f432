package weir.shell.console;

import java.io.IOException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Where commands and statements come from. */
public interface ShellLineSource {
    /** The Gogo variable that holds the console's own. */
    String VARIABLE = ".weir.lines";

    /** Whether someone is typing, who wants to go on after a mistake. */
    boolean isInteractive();

    /** The next line, or null at the end. */
    @Nullable
    String next(String prompt) throws IOException;

    /**
     * Reads lines until they make a whole. The last piece of the input is given even if it is not whole.
     *
     * @return null at the end
     */
    default @Nullable String nextWhole(String prompt, Predicate<String> isWhole) throws IOException {
        String text = next(prompt);
        while (text != null && !isWhole.test(text)) {
            String more = next(".".repeat(prompt.length() - 2) + "> ");
            if (more == null) {
                break;
            }
            text += "\n" + more;
        }
        return text;
    }
}
