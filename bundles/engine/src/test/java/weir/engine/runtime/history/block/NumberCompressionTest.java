package weir.engine.runtime.history.block;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import weir.api.state.StateWriter;
import weir.engine.runtime.store.ChecksummedSections;

class NumberCompressionTest {
    @Test
    void noiseOfAnyWidthComesBackAndTakesAboutItsBits() {
        var random = new Random(1);
        for (int bits = 1; bits <= Long.SIZE; bits++) {
            int unused = Long.SIZE - bits;
            long[] values =
                    random.longs(3000 + bits).map(value -> value >>> unused).toArray();
            var out = new StateWriter();
            NumberCompression.writeLongs(out, values.clone());
            byte[] stored = out.toBytes();

            assertThat(NumberCompression.readLongs(ChecksummedSections.reader(stored), values.length))
                    .isEqualTo(values);
            assertThat(stored.length).isLessThan(values.length * (bits + 1) / Byte.SIZE + 200);
        }
    }
}
