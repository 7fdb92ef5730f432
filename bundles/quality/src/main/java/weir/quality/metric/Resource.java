package weir.quality.metric;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Type;
import weir.api.plan.Expression;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;

/**
 * Something that an ontology describes, with what it inherits from its classes. A getter throws a placed {@link
 * ScriptException} if a value is of the wrong kind, and one that gives a single value also if there are none or several.
 */
@ProviderType
public interface Resource {
    boolean has(Parameter property);

    /** Whether its one value is a number. */
    boolean isNumber(Parameter property);

    String text(Parameter property);

    /** A finite number. */
    double number(Parameter property);

    /** A length of time, in milliseconds, or in ticks where the relation's time is logical. */
    long duration(Parameter property);

    /** The relation's column that the value names. */
    Expression column(Parameter property);

    List<Expression> columns(Parameter property);

    /** The values, as constants that can be compared with a column of the given type. */
    List<Expression> constants(Parameter property, Type type);

    /** A text in CQL, bound to the relation's columns. */
    Expression expression(Parameter property);

    /** The metric that the value names: one of this ontology, or one that the relation inherits. */
    Attribute attribute(Parameter property);

    /** The values, each of which is described by the given properties. */
    List<Resource> parts(Parameter property, List<Parameter> theirs);

    /** An error at the property's value, or else at the resource. The message says what is wrong, and the cure. */
    ScriptException wrong(Parameter property, String message);

    /**
     * Another metric's value for the row.
     *
     * @param isScore whether it runs from 0 to 1, as far as its kind tells
     */
    record Attribute(String name, Expression value, boolean isScore) {}
}
