package weir.quality.ruleset;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import org.apache.jena.atlas.lib.IRILib;
import org.apache.jena.datatypes.xsd.XSDDatatype;
import org.apache.jena.graph.Node;
import org.apache.jena.graph.NodeFactory;
import weir.api.data.Column;
import weir.api.data.ColumnBuilder;
import weir.api.data.Type;
import weir.api.io.ValueText;
import weir.quality.metric.MetricKind;
import weir.quality.ontology.Ontology;

/** How a row looks to a rule, and what a rule's conclusion is as a number. Both ways of running rules go by this. */
public final class RowToRdfMapping {
    public static final String COLUMNS = "urn:weir:column#";
    /** The subject of a row's triples. */
    public static final Node ROW = NodeFactory.createURI("urn:weir:row");
    /** Its class, by which a rule can find it without naming a column. */
    public static final Node ROW_CLASS = NodeFactory.createURI(MetricKind.DQ + "Row");

    private RowToRdfMapping() {}

    /** The column that a term of {@code col:} names. */
    public static Optional<String> columnOf(Node term) {
        return term.isURI() && term.getURI().startsWith(COLUMNS)
                ? Optional.of(IRILib.decodeHex(term.getURI().substring(COLUMNS.length())))
                : Optional.empty();
    }

    /** A value that is not NULL. A BIGINT is an {@code xsd:integer}, like a whole number in Turtle, so that the two can be joined. */
    public static Node nodeOf(Column column, int row) {
        Object value = Objects.requireNonNull(column.value(row));
        return switch (column.type().kind()) {
            case STRING -> NodeFactory.createLiteralString((String) value);
            case BOOLEAN -> NodeFactory.createLiteralDT(value.toString(), XSDDatatype.XSDboolean);
            case BIGINT -> NodeFactory.createLiteralDT(value.toString(), XSDDatatype.XSDinteger);
            case DOUBLE ->
                NodeFactory.createLiteralDT(value.toString().replace("Infinity", "INF"), XSDDatatype.XSDdouble);
            case TIMESTAMP ->
                NodeFactory.createLiteralDT(
                        Instant.ofEpochMilli((Long) value).toString().replaceFirst("^\\+", ""),
                        XSDDatatype.XSDdateTime);
            case DECIMAL -> nodeOf(withDoubles(column.slice(row, row + 1)), 0);
            case INTERVAL, BYTES, ARRAY, ROW, MAP ->
                NodeFactory.createLiteralString(Objects.requireNonNull(new ValueText(ZoneOffset.UTC).of(column, row)));
        };
    }

    /** A DECIMAL column as DOUBLEs, since Jena's arithmetic cuts an {@code xsd:decimal} to a whole number. Any other stays. */
    public static Column withDoubles(Column column) {
        if (column.type().kind() != Type.Kind.DECIMAL) {
            return column;
        }
        var doubles = new ColumnBuilder(Type.DOUBLE, column.size());
        for (int row = 0; row < column.size(); row++) {
            doubles.addValue(column.value(row) instanceof BigDecimal number ? (Object) number.doubleValue() : null);
        }
        return doubles.build();
    }

    /** A float counts as the decimal that was written, so that a rule's 0.1 gives 0.1. */
    public static double asDouble(Number number) {
        return number instanceof Float ? Double.parseDouble(number.toString()) : number.doubleValue();
    }

    /** The value that a conclusion gives a metric, or NaN if it gives none. True is 1. */
    public static double valueOf(Node conclusion) {
        Object value =
                conclusion.isLiteral() && conclusion.getLiteral().isWellFormed() ? conclusion.getLiteralValue() : null;
        return value instanceof Number number
                ? asDouble(number) + 0.0
                : value instanceof Boolean flag ? (flag ? 1 : 0) : Double.NaN;
    }

    /** The lesser of two values, either of which may be NaN for none. */
    public static double least(double one, double other) {
        return other < one || Double.isNaN(one) ? other : one;
    }

    /** A term as a user would know it. */
    public static String shown(Node term) {
        return term.isURI() ? Ontology.localName(term) : term.isVariable() ? term.getName() : Ontology.textOf(term);
    }
}
