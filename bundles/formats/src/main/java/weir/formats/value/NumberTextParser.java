package weir.formats.value;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import weir.api.data.ColumnBuilder;
import weir.formats.ambiguity.CellConventionDetector;
import weir.formats.ambiguity.NumberOrDateConvention;
import weir.formats.text.CellBytes;

/** Takes a written number apart: its sign, its digits, the marks between them and its exponent. */
final class NumberTextParser implements CellConventionDetector {
    static final char NO_MARK = 0;

    private static final int MOST_DIGITS = 1100;
    private static final int MOST_MARKS = 12;
    private static final int HUGE_EXPONENT = 99_999;
    private static final int DIGITS_IN_A_DOUBLE = 15;
    private static final int DIGITS_IN_A_LONG = 18;
    private static final long EXACT_IN_A_DOUBLE = 1L << 53;
    private static final double[] EXACT_POWERS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18
    };
    private static final int MINUS_SIGN = 0xE28892;

    private final char[] digits = new char[MOST_DIGITS + 8];
    private final char[] marks = new char[MOST_MARKS];
    private final int[] digitsBeforeMark = new int[MOST_MARKS];
    private byte[] bytes = {};
    private int at;
    private int end;
    private int digitCount;
    private int markCount;
    private long significand;
    private boolean negative;
    private int exponent;
    private int decimals;
    private char decimalMark;
    private char groupMark;
    private boolean ambiguous;
    private long whole;

    /** Whether the cell is a number. A mark that could be of either kind is taken as the decimal one. */
    boolean scan(CellBytes cell) {
        return scanPlain(cell.bytes(), cell.from(), cell.to()) || scanAny(cell);
    }

    /** The short way for most numbers: few digits, with at most a minus and a point. They need no {@link #digits}. */
    private boolean scanPlain(byte[] text, int from, int to) {
        if (from == to || to - from > DIGITS_IN_A_DOUBLE) {
            return false;
        }
        int first = text[from] == '-' ? from + 1 : from;
        int point = -1;
        long value = 0;
        for (int index = first; index < to; index++) {
            int digit = text[index] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (text[index] == '.' && point < 0) {
                point = index;
            } else {
                return false;
            }
        }
        negative = first > from;
        significand = value;
        exponent = 0;
        digitCount = to - first - (point < 0 ? 0 : 1);
        decimals = point < 0 ? 0 : to - point - 1;
        decimalMark = point < 0 ? NO_MARK : '.';
        groupMark = NO_MARK;
        ambiguous = decimals == 3 && point > first && point - first <= 3 && text[first] != '0';
        return digitCount > 0;
    }

    private boolean scanAny(CellBytes cell) {
        bytes = cell.bytes();
        at = cell.from();
        end = cell.to();
        if (at == end || end - at > MOST_DIGITS) {
            return false;
        }
        readSign();
        if (!readDigitsAndMarks()) {
            return false;
        }
        boolean scientific = at < end;
        exponent = 0;
        if ((scientific && !readExponent()) || !classifyMarks()) {
            return false;
        }
        ambiguous = markCount == 1 && decimals == 3 && !scientific && groupsAreRegular(1, digitCount);
        return true;
    }

    @Override
    public @Nullable NumberOrDateConvention provenBy(CellBytes cell) {
        return cell.kind() == CellBytes.CellKind.TEXT && scan(cell) && !ambiguous ? convention() : null;
    }

    /** Whether its only mark could as well group digits, as in 1,234. */
    boolean isAmbiguous() {
        return ambiguous;
    }

    void takeMarkAsGrouping() {
        groupMark = decimalMark;
        decimalMark = NO_MARK;
        decimals = 0;
    }

    /** The convention of its marks as they are taken now. */
    @Nullable
    NumberOrDateConvention convention() {
        if (decimalMark == '.' || groupMark == ',') {
            return NumberOrDateConvention.DECIMAL_POINT;
        }
        return decimalMark == ',' || groupMark == '.' ? NumberOrDateConvention.DECIMAL_COMMA : null;
    }

    /** Any kind of space is a space here, and any apostrophe a straight one. */
    char groupMark() {
        return groupMark;
    }

    /** The nearest double. */
    double toDouble() {
        int power = exponent - decimals;
        double size;
        if (digitCount <= DIGITS_IN_A_LONG
                && significand < EXACT_IN_A_DOUBLE
                && Math.abs(power) < EXACT_POWERS.length) {
            size = power < 0 ? significand / EXACT_POWERS[-power] : significand * EXACT_POWERS[power];
        } else {
            size = NumberInput.parseDouble(digits, 0, appendExponent(power), true);
        }
        return negative ? -size : size;
    }

    BigDecimal toDecimal() {
        BigDecimal size = digitCount <= DIGITS_IN_A_LONG
                ? BigDecimal.valueOf(significand)
                : new BigDecimal(digits, 0, digitCount);
        return (negative ? size.negate() : size).scaleByPowerOfTen(exponent - decimals);
    }

    /** Adds it to a DECIMAL column, unless it would lose a digit. */
    boolean addExactly(ColumnBuilder into) {
        try {
            into.addValue(toDecimal());
            return true;
        } catch (ArithmeticException losesADigit) {
            return false;
        }
    }

    /** Whether it is exactly a long, which {@link #whole} then gives. */
    boolean isWhole() {
        if (digitCount <= DIGITS_IN_A_LONG && exponent == 0) {
            long unit = (long) EXACT_POWERS[decimals];
            long size = decimals == 0 ? significand : significand / unit;
            whole = negative ? -size : size;
            return size * unit == significand;
        }
        try {
            whole = toDecimal().longValueExact();
            return true;
        } catch (ArithmeticException notALong) {
            return false;
        }
    }

    long whole() {
        return whole;
    }

    private void readSign() {
        negative = true;
        if (bytes[at] == '-') {
            at++;
        } else if (bytes[at] < 0 && sequence(3) == MINUS_SIGN) {
            at += 3;
        } else if (bytes[at] == '(' && bytes[end - 1] == ')') {
            at++;
            end--;
        } else if (bytes[end - 1] == '-') {
            end--;
        } else {
            negative = false;
            at += bytes[at] == '+' ? 1 : 0;
        }
    }

    private boolean readDigitsAndMarks() {
        int count = 0;
        long value = 0;
        markCount = 0;
        while (at < end) {
            byte next = bytes[at];
            if (next >= '0' && next <= '9') {
                digits[count++] = (char) next;
                value = value * 10 + (next - '0');
                at++;
            } else if (next == 'e' || next == 'E') {
                break;
            } else {
                char mark = readMark();
                if (mark == NO_MARK || markCount == MOST_MARKS) {
                    return false;
                }
                marks[markCount] = mark;
                digitsBeforeMark[markCount++] = count;
            }
        }
        digitCount = count;
        significand = value;
        return count > 0;
    }

    /** Knows the no-break spaces and the curly apostrophe, in UTF-8 and in Windows-1252. */
    private char readMark() {
        int length = bytes[at] == (byte) 0xE2 ? 3 : bytes[at] == (byte) 0xC2 ? 2 : 1;
        int mark = sequence(length);
        at += length;
        return switch (mark) {
            case '.', ',' -> (char) mark;
            case ' ', 0xA0, 0xC2A0, 0xE280AF, 0xE28089 -> ' ';
            case '\'', 0x92, 0xE28099 -> '\'';
            default -> NO_MARK;
        };
    }

    private int sequence(int length) {
        int packed = 0;
        for (int index = at; index < Math.min(end, at + length); index++) {
            packed = (packed << 8) | (bytes[index] & 0xFF);
        }
        return packed;
    }

    private boolean readExponent() {
        at++;
        boolean down = at < end && bytes[at] == '-';
        at += down || (at < end && bytes[at] == '+') ? 1 : 0;
        int first = at;
        while (at < end && bytes[at] >= '0' && bytes[at] <= '9') {
            exponent = Math.min(HUGE_EXPONENT, exponent * 10 + (bytes[at++] - '0'));
        }
        exponent = down ? -exponent : exponent;
        return at == end && at > first;
    }

    private boolean classifyMarks() {
        char last = markCount == 0 ? NO_MARK : marks[markCount - 1];
        boolean hasFraction = (last == '.' || last == ',') && (markCount == 1 || marks[0] != last);
        int groupings = hasFraction ? markCount - 1 : markCount;
        decimalMark = hasFraction ? last : NO_MARK;
        decimals = hasFraction ? digitCount - digitsBeforeMark[groupings] : 0;
        groupMark = groupings == 0 ? NO_MARK : marks[0];
        return groupings == 0 || groupsAreRegular(groupings, digitCount - decimals);
    }

    /** Groups are of three, or as in India, of two before a last one of three. */
    private boolean groupsAreRegular(int groupings, int wholeDigits) {
        int width = groupings > 1 && marks[0] == ',' && digitsBeforeMark[1] - digitsBeforeMark[0] == 2 ? 2 : 3;
        for (int index = 1; index < groupings; index++) {
            if (marks[index] != marks[0] || digitsBeforeMark[index] - digitsBeforeMark[index - 1] != width) {
                return false;
            }
        }
        return digits[0] != '0'
                && digitsBeforeMark[0] >= 1
                && digitsBeforeMark[0] <= width
                && wholeDigits - digitsBeforeMark[groupings - 1] == 3;
    }

    private int appendExponent(int power) {
        int length = digitCount;
        digits[length++] = 'e';
        digits[length++] = power < 0 ? '-' : '+';
        for (int unit = 100_000; unit > 0; unit /= 10) {
            digits[length++] = (char) ('0' + Math.abs(power) / unit % 10);
        }
        return length;
    }
}
