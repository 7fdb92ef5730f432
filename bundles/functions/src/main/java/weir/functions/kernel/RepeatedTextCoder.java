package weir.functions.kernel;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;
import weir.support.keys.KeyIndex;

/** Codes plain texts in a dictionary that lasts, so that a costly function runs once for each. It rests while few of them repeat. */
final class RepeatedTextCoder implements Evaluator {
    private static final int MOST_TEXTS = 1 << 14;
    private static final long MOST_CHARACTERS = 1 << 21;

    /** A dictionary has paid if it has had this many rows for each text. */
    private static final int ROWS_PER_TEXT = 2;

    private static final long RESTING_ROWS = 32L * MOST_TEXTS;

    private final Evaluator argument;
    private KeyIndex index = new KeyIndex(List.of(Type.STRING));
    private @Nullable String[] dictionary = {};
    private long characters;

    /** How many the dictionary has had. Below 0, how many are yet to pass as they are. */
    private long rows;

    RepeatedTextCoder(Evaluator argument) {
        this.argument = argument;
    }

    @Override
    public Column evaluate(Batch batch) {
        var texts = (StringColumn) argument.evaluate(batch);
        if (texts.codes() != null) {
            return texts;
        }
        if (rows < 0) {
            rows = Math.min(0, rows + texts.size());
            return texts;
        }
        int known = index.size();
        int[] codes = index.add(List.of(texts), texts.size());
        rows += codes.length;
        if (index.size() > MOST_TEXTS || characters > MOST_CHARACTERS) {
            rows = rows >= (long) ROWS_PER_TEXT * index.size() ? 0 : -RESTING_ROWS;
            index = new KeyIndex(List.of(Type.STRING));
            dictionary = new String[0];
            characters = 0;
            return texts;
        }
        if (index.size() > dictionary.length) {
            dictionary = Arrays.copyOf(dictionary, Math.min(MOST_TEXTS, 4 * index.size()));
        }
        for (int row = 0; index.size() > known && row < codes.length; row++) {
            String text = texts.get(row);
            if (text != null && dictionary[codes[row]] == null) {
                dictionary[codes[row]] = text;
                characters += text.length();
            }
        }
        return StringColumn.coded(dictionary, codes);
    }
}
