package weir.quality.compiled;

import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.jena.datatypes.RDFDatatype;
import org.apache.jena.datatypes.xsd.XSDDatatype;
import org.apache.jena.graph.Node;
import org.apache.jena.reasoner.rulesys.Util;
import org.jspecify.annotations.Nullable;
import weir.api.data.Column;
import weir.api.data.DoubleColumn;
import weir.api.data.LongColumn;
import weir.api.data.StringColumn;
import weir.api.data.Type;
import weir.quality.ruleset.RowToRdfMapping;

/** Terms by index, kept so that numbers need no nodes. */
final class RuleTermValues {
    /** A whole number that fits a long. */
    static final byte WHOLE = 0;
    /** A float or a double. */
    static final byte FLOATING = 1;
    /** Any other number, of which {@link #real} is only near. */
    static final byte DECIMAL = 2;

    static final byte NO_NUMBER = 3;

    private final byte @Nullable [] sorts;
    private final byte sort;
    private final long @Nullable [] wholes;
    private final double @Nullable [] reals;
    private final @Nullable StringColumn texts;
    private final IntFunction<Node> nodes;
    private final IntFunction<Object> keys;
    private final IntToDoubleFunction conclusions;

    private RuleTermValues(Column column) {
        sorts = null;
        sort = column.type() == Type.BIGINT ? WHOLE : column.type() == Type.DOUBLE ? FLOATING : NO_NUMBER;
        wholes = column instanceof LongColumn numbers ? numbers.values() : null;
        reals = column instanceof DoubleColumn numbers ? numbers.values() : null;
        texts = column instanceof StringColumn strings ? strings : null;
        nodes = row -> RowToRdfMapping.nodeOf(column, row);
        keys = row -> Objects.requireNonNull(column.value(row));
        conclusions = row -> sort == NO_NUMBER ? RowToRdfMapping.valueOf(node(row)) : real(row) + 0.0;
    }

    /** @param known the nodes of those that are not plain results of arithmetic */
    RuleTermValues(byte[] sorts, long[] wholes, double[] reals, @Nullable Node[] known) {
        this.sorts = sorts;
        this.wholes = wholes;
        this.reals = reals;
        sort = NO_NUMBER;
        texts = null;
        nodes = index -> Objects.requireNonNullElseGet(
                known[index],
                () -> sorts[index] == WHOLE ? Util.makeLongNode(wholes[index]) : Util.makeDoubleNode(reals[index]));
        keys = index -> keyOf(node(index));
        conclusions = index -> known[index] == null ? reals[index] + 0.0 : RowToRdfMapping.valueOf(node(index));
    }

    static RuleTermValues of(Column column) {
        return new RuleTermValues(RowToRdfMapping.withDoubles(column));
    }

    static RuleTermValues of(List<Node> terms) {
        var built = new TermValuesBuilder(terms.size());
        IntStream.range(0, terms.size()).forEach(index -> built.set(index, terms.get(index)));
        return built.build();
    }

    /** What a plain term is joined by: equal keys mean both the same term and the same value. */
    static Object keyOf(Node term) {
        if (!isPlain(term) || !term.isLiteral()) {
            return term;
        }
        return term.getLiteralValue() instanceof Number number ? (Object) number.longValue() : term.getLiteralValue();
    }

    /** Whether it is no literal, or written as a STRING, BIGINT or BOOLEAN column's value would be. */
    static boolean isPlain(Node term) {
        if (!term.isLiteral()) {
            return true;
        }
        String text = term.getLiteralLexicalForm();
        RDFDatatype type = term.getLiteralDatatype();
        return XSDDatatype.XSDstring.equals(type)
                || (XSDDatatype.XSDboolean.equals(type) && text.matches("true|false"))
                || (XSDDatatype.XSDinteger.equals(type)
                        && text.matches("0|-?[1-9]\\d{0,18}")
                        && new BigInteger(text).bitLength() < Long.SIZE);
    }

    byte sort(int index) {
        return sorts == null ? sort : sorts[index];
    }

    /** The column, if these are the values of one of texts. */
    @Nullable
    StringColumn texts() {
        return texts;
    }

    /** The column's array, if these are the values of one of DOUBLEs. */
    double @Nullable [] doubles() {
        return sorts == null ? reals : null;
    }

    long whole(int index) {
        return Objects.requireNonNull(wholes)[index];
    }

    double real(int index) {
        return reals == null ? (double) whole(index) : reals[index];
    }

    Node node(int index) {
        return nodes.apply(index);
    }

    /** Of a plain term. */
    Object key(int index) {
        return keys.apply(index);
    }

    /** What it gives a metric, or NaN. */
    double conclusion(int index) {
        return conclusions.applyAsDouble(index);
    }

    /** Fills values by index. */
    static final class TermValuesBuilder {
        private final byte[] sorts;
        private final long[] wholes;
        private final double[] reals;
        private final @Nullable Node[] known;

        TermValuesBuilder(int size) {
            sorts = new byte[size];
            wholes = new long[size];
            reals = new double[size];
            known = new Node[size];
        }

        void set(int index, long whole) {
            sorts[index] = WHOLE;
            wholes[index] = whole;
            reals[index] = (double) whole;
        }

        void set(int index, double real) {
            sorts[index] = FLOATING;
            reals[index] = real;
        }

        void set(int index, Node term) {
            known[index] = term;
            Object value = term.isLiteral() && term.getLiteral().isWellFormed() ? term.getLiteralValue() : null;
            if (value instanceof Integer || value instanceof Long) {
                set(index, ((Number) value).longValue());
            } else if (value instanceof Number number) {
                set(index, number.doubleValue());
                sorts[index] = value instanceof Float || value instanceof Double ? FLOATING : DECIMAL;
            } else {
                sorts[index] = NO_NUMBER;
            }
        }

        RuleTermValues build() {
            return new RuleTermValues(sorts, wholes, reals, known);
        }
    }
}
