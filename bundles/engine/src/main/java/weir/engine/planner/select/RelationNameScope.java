package weir.engine.planner.select;

import java.util.Collection;
import java.util.stream.Stream;
import weir.api.problem.ScriptException;
import weir.api.syntax.Name;
import weir.engine.planner.relation.BoundRelation;

/** The relations that a select can name. */
public interface RelationNameScope {
    /** @throws ScriptException if there is none of that name */
    BoundRelation relation(Name name);

    /** The same relation over what is kept of its live streams. */
    BoundRelation history(Name name);

    /** The names that {@link #relation} knows. */
    Collection<String> known();

    /** These names and one more, which hides any other of its spelling. */
    default RelationNameScope with(Name added, BoundRelation relation) {
        RelationNameScope outer = this;
        return new RelationNameScope() {
            @Override
            public BoundRelation relation(Name name) {
                if (name.is(added.text())) {
                    return relation;
                }
                if (outer.known().stream().noneMatch(name::is)) {
                    throw ScriptException.unknown(name.place(), "stream, table or view", name.text(), known());
                }
                return outer.relation(name);
            }

            @Override
            public BoundRelation history(Name name) {
                if (name.is(added.text())) {
                    throw new ScriptException(
                            name.place(), "a WITH query has no history; read HISTORY of its stream inside it");
                }
                return outer.history(name);
            }

            @Override
            public Collection<String> known() {
                return Stream.concat(Stream.of(added.text()), outer.known().stream())
                        .toList();
            }
        };
    }
}
