package weir.formats.value;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import weir.formats.text.CellBytes;

/** What the {@code nulls} option lists. */
final class NullMarkers {
    private final byte[][] texts;
    private final double[] numbers;

    NullMarkers(List<String> markers) {
        texts = markers.stream()
                .map(marker -> marker.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        var parser = new NumberTextParser();
        var cell = new CellBytes();
        var values = new double[texts.length];
        int count = 0;
        for (byte[] text : texts) {
            cell.view(text, 0, text.length);
            if (parser.scan(cell)) {
                values[count++] = parser.toDouble();
            }
        }
        numbers = Arrays.copyOf(values, count);
    }

    boolean lists(CellBytes cell) {
        for (byte[] text : texts) {
            if (cell.is(text)) {
                return true;
            }
        }
        return false;
    }

    boolean listsNumbers() {
        return numbers.length > 0;
    }

    boolean lists(double value) {
        for (double number : numbers) {
            if (number == value) {
                return true;
            }
        }
        return false;
    }
}
