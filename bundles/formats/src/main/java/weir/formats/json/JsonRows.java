package weir.formats.json;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import weir.formats.row.Joiner;
import weir.formats.row.Rows;
import weir.formats.text.Alphabet;
import weir.formats.text.Cell;
import weir.formats.text.TextBuffer;

/** A row for each record. */
final class JsonRows implements Rows {
    private final TextBuffer text;
    private final Framing framing;
    private final Values values;
    private final int[][] pathsOfColumns;
    private final BiConsumer<BitSet, byte[]> atEnd;
    private final Joiner joiner = new Joiner();
    private final Joiner.Parts parts;

    /** Its own, since the cells are UTF-8 whatever the text is. */
    private final Alphabet alphabet;

    private final BitSet seen = new BitSet();
    private byte[] sample = {};
    private long line;
    private int start;
    private int end;
    private @Nullable String damage;

    /** @param atEnd is given the paths that any record had, and the first record that could be read */
    JsonRows(
            TextBuffer text, Framing framing, Values values, int[][] pathsOfColumns, BiConsumer<BitSet, byte[]> atEnd) {
        this.text = text;
        this.framing = framing;
        this.values = values;
        this.pathsOfColumns = pathsOfColumns;
        this.atEnd = atEnd;
        parts = values::select;
        alphabet = text.alphabet().copy();
    }

    @Override
    public boolean advance() {
        int next = framing.nextEnd();
        if (next == Framing.NONE) {
            return false;
        }
        start = text.position();
        end = next;
        line = text.line();
        text.pass(end, text.linesIn(start, end));
        if (alphabet.acceptsAsUtf8(text.bytes(), start, end)) {
            read(text.bytes(), start, end);
        } else {
            readWestern();
        }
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
    public void select(int column, Cell cell) {
        joiner.join(pathsOfColumns[column], parts, cell);
    }

    @Override
    public boolean favorsDecimalPoint() {
        return true;
    }

    @Override
    public void finish() {
        framing.finish();
        atEnd.accept(seen, sample);
    }

    private void readWestern() {
        String record = alphabet.decode(text.bytes(), start, end);
        if (record == null) {
            damage = "it " + Alphabet.COMPLAINT;
        } else {
            byte[] bytes = record.getBytes(StandardCharsets.UTF_8);
            read(bytes, 0, bytes.length);
        }
    }

    private void read(byte[] bytes, int from, int to) {
        damage = values.read(bytes, from, to);
        if (damage == null) {
            sample = sample.length == 0 ? Arrays.copyOfRange(bytes, from, to) : sample;
            values.addPathsTo(seen);
        }
    }
}
