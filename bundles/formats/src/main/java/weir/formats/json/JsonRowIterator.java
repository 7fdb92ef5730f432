package weir.formats.json;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.formats.chunk.ChunkCellOffsets;
import weir.formats.row.CellConcatenator;
import weir.formats.row.TextRowIterator;
import weir.formats.text.CellBytes;
import weir.formats.text.EightByteWords;
import weir.formats.text.TextBuffer;
import weir.formats.text.Utf8StringDecoder;

/** A row for each record. */
final class JsonRowIterator implements TextRowIterator {
    private final TextBuffer text;
    private final JsonFraming framing;
    private final JsonPathValues values;
    private final int[][] pathsOfColumns;
    private final BiConsumer<BitSet, byte[]> judge;
    private final CellConcatenator concatenator = new CellConcatenator();
    private final CellConcatenator.CellParts parts;

    private final BitSet seen = new BitSet();
    private byte[] sample = {};
    private boolean isIrregular;
    private long line;
    private int start;
    private int end;
    private @Nullable String damage;

    /** @param judge is given the paths that any record had, and the first record that could be read: at the end, or
     *     on a live input at each pause */
    JsonRowIterator(
            TextBuffer text,
            JsonFraming framing,
            JsonPathValues values,
            int[][] pathsOfColumns,
            BiConsumer<BitSet, byte[]> judge) {
        this.text = text;
        this.framing = framing;
        this.values = values;
        this.pathsOfColumns = pathsOfColumns;
        this.judge = judge;
        parts = values::select;
    }

    @Override
    public boolean advance() {
        int next = framing.nextEnd();
        if (next == JsonFraming.NONE) {
            if (text.isLive()) {
                judge.accept(seen, sample);
            }
            return false;
        }
        start = text.position();
        end = next;
        line = text.line();
        if (text.isTooLong(end)) {
            damage = text.tooLong();
        } else if (EightByteWords.findHigh(text.bytes(), start, end) < end
                && Utf8StringDecoder.decode(text.bytes(), start, end) == null) {
            damage = "it " + Utf8StringDecoder.COMPLAINT;
        } else {
            read(text.bytes(), start, end);
        }
        framing.pass(text, end);
        return true;
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public int start() {
        return start;
    }

    @Override
    public int end() {
        return end;
    }

    @Override
    public @Nullable String damage() {
        return damage;
    }

    @Override
    public void select(int column, CellBytes cell) {
        concatenator.join(pathsOfColumns[column], parts, cell);
    }

    @Override
    public boolean favorsDecimalPoint() {
        return true;
    }

    @Override
    public Optional<TabularRows> tabular() {
        if (!isTabular() || isIrregular || Arrays.stream(pathsOfColumns).anyMatch(paths -> paths.length != 1)) {
            return Optional.empty();
        }
        Optional<ChunkCellOffsets.CellSplitter> splitter =
                UniformJsonLineSplitter.like(sample, values, text.longestRecord());
        isIrregular = splitter.isEmpty();
        return splitter.map(found -> new TabularRows(
                found,
                Arrays.stream(pathsOfColumns)
                        .map(paths -> UniformJsonLineSplitter.cellOf(paths[0]))
                        .toList()));
    }

    @Override
    public boolean isTabular() {
        return framing instanceof JsonLineFraming && sample.length > 0;
    }

    @Override
    public void finish() {
        framing.finish();
        judge.accept(seen, sample);
    }

    private void read(byte[] bytes, int from, int to) {
        damage = values.read(bytes, from, to);
        if (damage == null) {
            sample = sample.length == 0 ? Arrays.copyOfRange(bytes, from, to) : sample;
            values.addPathsTo(seen);
        }
    }
}
