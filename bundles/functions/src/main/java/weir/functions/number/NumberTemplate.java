package weir.functions.number;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import weir.api.plan.Expression;
import weir.functions.kernel.ConstantArguments;

/** A template of TO_CHAR for numbers, in PostgreSQL's notation: digits, a point, group separators and a sign. */
public final class NumberTemplate {
    private static final Pattern FORM = Pattern.compile(
            "(?<tight>FM)?(?<plus>S)?(?<whole>[09][09,G]*+)?(?:(?<point>[.D])(?<fraction>[09]*+))?(?<minus>MI)?(?<unit>[ %]*+)",
            Pattern.CASE_INSENSITIVE);

    private final Matcher form;
    private final String whole;
    private final String fraction;
    private final boolean tight;

    /** @param template one without an {@link #objection} */
    public NumberTemplate(String template) {
        form = FORM.matcher(template);
        if (!form.matches()) {
            throw new IllegalArgumentException(template);
        }
        whole = part("whole").replaceAll("[Gg]", ",");
        fraction = part("fraction");
        tight = !part("tight").isEmpty();
    }

    public static Optional<String> objection(Expression argument) {
        return ConstantArguments.textOf(argument)
                        .filter(template -> FORM.matcher(template).matches() && template.matches(".*[09].*"))
                        .isPresent()
                ? Optional.empty()
                : Optional.of("the template must be a constant of 9, 0, commas and a point, perhaps after FM or S"
                        + " or before MI, such as 'FM9,990.00'");
    }

    public String format(double number) {
        return Double.isFinite(number) ? format(BigDecimal.valueOf(number)) : signed(overflown(), number < 0);
    }

    public String format(BigDecimal number) {
        BigDecimal rounded = number.setScale(fraction.length(), RoundingMode.HALF_UP);
        String[] parts = rounded.abs().toPlainString().split("\\.", -1);
        String digits = parts[0].equals("0") && !fraction.isEmpty() ? "" : parts[0];
        if (digits.length() > whole.replace(",", "").length()) {
            return signed(overflown(), rounded.signum() < 0);
        }
        String tail = parts.length > 1 ? parts[1] : "";
        while (tight && tail.length() > fraction.lastIndexOf('0') + 1 && tail.endsWith("0")) {
            tail = tail.substring(0, tail.length() - 1);
        }
        String head = wholePart(digits.isEmpty() && tail.isEmpty() && !whole.isEmpty() ? "0" : digits);
        return signed(head + (fraction.isEmpty() ? "" : "." + tail), rounded.signum() < 0);
    }

    /** As wide as the template, with spaces before the first digit. */
    private String wholePart(String digits) {
        var text = new char[whole.length()];
        int firstZero = whole.contains("0") ? whole.indexOf('0') : whole.length();
        int left = digits.length();
        for (int at = text.length - 1; at >= 0; at--) {
            boolean shown = left > 0 || at >= firstZero;
            text[at] = !shown ? ' ' : whole.charAt(at) == ',' ? ',' : left > 0 ? digits.charAt(--left) : '0';
        }
        return new String(text);
    }

    private String overflown() {
        return (whole + (fraction.isEmpty() ? "" : "." + fraction)).replaceAll("\\d", "#");
    }

    private String signed(String padded, boolean negative) {
        String digits = padded.stripLeading();
        String sign = negative ? "-" : !part("plus").isEmpty() ? "+" : tight ? "" : " ";
        return (tight ? "" : " ".repeat(padded.length() - digits.length()))
                + (part("minus").isEmpty() ? sign + digits : digits + sign)
                + part("unit");
    }

    private String part(String name) {
        return Objects.requireNonNullElse(form.group(name), "");
    }
}
