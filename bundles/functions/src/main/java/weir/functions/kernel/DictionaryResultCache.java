package weir.functions.kernel;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.function.Evaluator;

/**
 * A function of one text, worked out once for each entry of a dictionary. Only entries that a row uses are looked at: the
 * others may be unfilled yet, or be texts on which the function fails.
 */
final class DictionaryResultCache implements Evaluator {
    private final Evaluator argument;
    private final Type type;
    private final Function<StringColumn, Column> function;
    private final LongSupplier guesses;
    private @Nullable String[] dictionary = {};
    private boolean[] known = {};
    private @Nullable MutableColumn answers;

    DictionaryResultCache(Evaluator argument, Type type, Function<StringColumn, Column> function) {
        this(argument, type, function, () -> 0);
    }

    /** @param guesses counts the answers that must be worked out again each time */
    DictionaryResultCache(
            Evaluator argument, Type type, Function<StringColumn, Column> function, LongSupplier guesses) {
        this.guesses = guesses;
        this.argument = argument;
        this.type = type;
        this.function = function;
    }

    @Override
    public Column evaluate(Batch rows) {
        var texts = (StringColumn) argument.evaluate(rows);
        int[] codes = texts.codes();
        if (codes == null || codes.length == 0) {
            return function.apply(texts);
        }
        if (texts.entries() != dictionary) {
            dictionary = texts.entries();
            answers = null;
            if (dictionary.length >= codes.length) {
                // A large dictionary pays only if it comes again.
                return function.apply(texts);
            }
        }
        if (answers == null) {
            answers = new MutableColumn(type, dictionary.length);
            known = new boolean[dictionary.length];
        }
        MutableColumn mutableColumn = answers;
        learn(codes, mutableColumn);
        return mutableColumn.columnOf(0) instanceof StringColumn strings
                ? StringColumn.coded(strings.entries(), codes)
                : mutableColumn.take(codes);
    }

    private void learn(int[] codes, MutableColumn mutableColumn) {
        int[] fresh = claimUnknown(codes);
        if (fresh.length == 0) {
            return;
        }
        boolean lasts = false;
        try {
            long before = guesses.getAsLong();
            Column results = function.apply(StringColumn.coded(dictionary, fresh));
            for (int index = 0; index < fresh.length; index++) {
                mutableColumn.set(fresh[index], results, index);
            }
            lasts = guesses.getAsLong() == before;
        } finally {
            for (int code : fresh) {
                known[code] = lasts;
            }
        }
    }

    /** The distinct codes that were not known, which now count as known. */
    private int[] claimUnknown(int[] codes) {
        int[] fresh = {};
        int count = 0;
        for (int code : codes) {
            if (!known[code]) {
                known[code] = true;
                fresh = count == 0 ? new int[codes.length] : fresh;
                fresh[count++] = code;
            }
        }
        return Arrays.copyOf(fresh, count);
    }
}
