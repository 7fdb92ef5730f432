package weir.completeness.roster;

import java.util.Optional;
import weir.api.bind.Operand;
import weir.api.data.Field;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.problem.ScriptException;

/** Finds columns by the names that users type. */
public final class ColumnByNameFinder {
    private ColumnByNameFinder() {}

    /** An exact match wins over one that ignores letter case. */
    public static Optional<Field> find(Schema schema, String name) {
        return schema.find(name)
                .or(() -> schema.fields().stream()
                        .filter(field -> field.name().equalsIgnoreCase(name))
                        .findFirst());
    }

    /** @throws ScriptException if it is there with another type */
    public static Optional<Field> findAs(Operand relation, String name, Type type) {
        Optional<Field> found = find(relation.plan().schema(), name);
        if (found.isPresent() && found.get().type() != type) {
            throw new ScriptException(
                    relation.name().place(),
                    "the column " + name + " of " + relation.name().text() + " is a "
                            + found.get().type() + "; declare it as a " + type);
        }
        return found;
    }
}
