package weir.operators.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.data.Batch;
import weir.api.data.Column;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.support.keys.KeyIndex;

/**
 * Blocks of rows that are read in the order in which they were written. Each has only the texts that the blocks before it lack, so a
 * device's name is decoded once for many of its rows, and later steps know it by its code.
 */
final class SharedTextBlockCodec {
    private SharedTextBlockCodec() {}

    static final class Writer {
        private final long mostBytes;
        private KeyIndex texts = new KeyIndex(List.of(Type.STRING));

        /** @param mostBytes it starts afresh once the texts take more heap than this */
        Writer(long mostBytes) {
            this.mostBytes = mostBytes;
        }

        byte[] write(Batch rows) {
            texts = texts.footprint() > mostBytes ? new KeyIndex(List.of(Type.STRING)) : texts;
            int known = texts.size();
            List<int[]> codes = rows.columns().stream()
                    .filter(StringColumn.class::isInstance)
                    .map(column -> texts.add(List.of(column), rows.size()))
                    .toList();
            var out = new StateWriter();
            out.writeInt(known);
            var fresh = (StringColumn)
                    texts.keys(IntStream.range(known, texts.size()).toArray()).get(0);
            out.writeInt(fresh.size());
            for (int row = 0; row < fresh.size(); row++) {
                String text = fresh.get(row);
                out.writeBoolean(text != null);
                out.writeString(text == null ? "" : text);
            }
            codes.forEach(out::writeInts);
            out.writeBatch(rows.with(rows.columns().stream()
                    .filter(column -> !(column instanceof StringColumn))
                    .toList()));
            return out.toBytes();
        }
    }

    static final class Reader {
        private final List<Type> types;
        private @Nullable String[] texts = {};

        Reader(List<Type> types) {
            this.types = types;
        }

        Batch read(byte[] block) {
            StateReader in = SpillConstants.reader(block);
            int known = in.readInt();
            int size = known + in.readInt();
            if (known == 0) {
                texts = new String[size];
            } else if (size > texts.length) {
                texts = Arrays.copyOf(texts, 2 * size);
            }
            for (int code = known; code < size; code++) {
                boolean isPresent = in.readBoolean();
                String text = in.readString();
                texts[code] = isPresent ? text : null;
            }
            var coded = new ArrayList<Column>();
            types.stream()
                    .filter(Type.STRING::equals)
                    .forEach(type -> coded.add(StringColumn.coded(texts, in.readInts())));
            Batch others = in.readBatch();
            var ofTexts = coded.iterator();
            var ofOthers = others.columns().iterator();
            return others.with(types.stream()
                    .map(type -> type == Type.STRING ? ofTexts.next() : ofOthers.next())
                    .toList());
        }
    }
}
