package weir.formats.output;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import weir.api.data.Batch;
import weir.api.data.DoubleColumn;
import weir.formats.text.ControlCharacterEscaping;

/**
 * A value as a table shows it.
 *
 * @param style the parameters of a terminal's SGR sequence, or empty
 */
record TableCell(String text, String style) {
    static final String BOLD = "1";
    static final String DIM = "2";

    private static final int DIGITS = 6;
    private static final TableCell NULL = new TableCell("NULL", DIM);

    /** The marks tell the labels apart where there is no colour. */
    private static final Map<String, TableCell> LABELS = Map.of(
            "COMPLETE", new TableCell("● COMPLETE", "32"),
            "PARTIAL", new TableCell("◐ PARTIAL", "33"),
            "UNKNOWN", new TableCell("○ UNKNOWN", "31"));

    static final int LABEL_WIDTH = 10;

    static TableCell of(Batch rows, int index, int row, ValueFormatter formatter) {
        String text = formatter.of(rows, index, row);
        if (text == null) {
            return NULL;
        }
        if (rows.column(index) instanceof DoubleColumn numbers) {
            return new TableCell(rounded(numbers.get(row), text), "");
        }
        TableCell label = LABELS.get(text);
        return label != null ? label : new TableCell(ControlCharacterEscaping.of(text), "");
    }

    boolean isLabel() {
        return LABELS.containsValue(this);
    }

    /** The columns of a terminal that it takes. */
    int width() {
        return text.codePoints().map(TableCell::width).sum();
    }

    /** Six decimals, or six digits if it is small. A share just short of 1 is never shown as all. */
    private static String rounded(double number, String exact) {
        if (!Double.isFinite(number) || Math.abs(number) >= 1e15) {
            return exact;
        }
        var decimal = new BigDecimal(exact);
        if (Math.abs(number) >= 1) {
            return DoubleFormatter.text(
                    decimal.setScale(DIGITS, RoundingMode.HALF_EVEN).doubleValue());
        }
        double near = decimal.round(new MathContext(DIGITS)).doubleValue();
        return DoubleFormatter.text(Math.abs(near) == 1 ? Math.copySign(0.999999, number) : near);
    }

    private static int width(int point) {
        int category = Character.getType(point);
        if (category == Character.NON_SPACING_MARK
                || category == Character.ENCLOSING_MARK
                || category == Character.FORMAT) {
            return 0;
        }
        boolean wide = (point >= 0x1100 && point <= 0x115F)
                || (point >= 0x2E80 && point <= 0xA4CF)
                || (point >= 0xAC00 && point <= 0xD7A3)
                || (point >= 0xF900 && point <= 0xFAFF)
                || (point >= 0xFF01 && point <= 0xFF60)
                || (point >= 0x1F300 && point <= 0x1FAFF)
                || (point >= 0x20000 && point <= 0x3FFFD);
        return wide ? 2 : 1;
    }
}
