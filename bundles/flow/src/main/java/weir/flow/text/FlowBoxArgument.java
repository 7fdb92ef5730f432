package weir.flow.text;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import weir.api.plugin.Options;
import weir.api.problem.Place;
import weir.api.problem.ScriptException;
import weir.api.syntax.Language;
import weir.api.syntax.Name;
import weir.api.syntax.Select;
import weir.api.syntax.Term;
import weir.flow.grammar.FlowLexer;

/** {@code [label =>] value}. The box says what form the value must have, by the method that it reads it with. */
public final class FlowBoxArgument {
    private final @Nullable Name label;
    private final TokenRange value;
    private final Language cql;
    private final Options settings;

    FlowBoxArgument(TokenRange span, Language cql, Options settings) {
        boolean labelled = span.isName(0) && span.is(1, FlowLexer.ARROW);
        if (labelled && span.size() == 2) {
            throw span.expected(2, "a value");
        }
        this.label = labelled ? span.name() : null;
        this.value = labelled ? span.from(2) : span;
        this.cql = cql;
        this.settings = settings;
    }

    public @Nullable Name label() {
        return label;
    }

    public Place place() {
        return value.place();
    }

    /** The value, if it is one name and nothing else. */
    public Optional<Name> name() {
        return value.size() == 1 && value.isName(0) ? Optional.of(value.name()) : Optional.empty();
    }

    /** The name after a final AS. */
    public Optional<Name> alias() {
        boolean aliased = value.isName(value.size() - 1) && value.withoutLast(1).endsWith("AS");
        return aliased ? Optional.of(value.from(value.size() - 1).name()) : Optional.empty();
    }

    public FlowBoxArgument withoutAlias() {
        return alias().isPresent() ? new FlowBoxArgument(value.withoutLast(2), cql, settings) : this;
    }

    /** The members of a list in brackets, or else this alone. */
    public List<FlowBoxArgument> members() {
        return value.isBracketed()
                ? value.parts().stream()
                        .map(part -> new FlowBoxArgument(part, cql, settings))
                        .toList()
                : List.of(this);
    }

    public Term term() {
        return term(value);
    }

    /** {@code *}, {@code side.*}, or {@code expression [AS name]}. */
    public Select.Item item() {
        boolean qualified = value.size() == 3 && value.isName(0) && value.is(1, FlowLexer.DOT);
        if ((qualified || value.size() == 1) && value.is(value.size() - 1, FlowLexer.STAR)) {
            return new Select.Item(new Term.Star(qualified ? value.name() : null, place()), null, value.text());
        }
        TokenRange expression = withoutAlias().value;
        return new Select.Item(term(expression), alias().orElse(null), expression.text());
    }

    /** {@code expression [ASC | DESC] [NULLS FIRST | NULLS LAST]}. */
    public Term.Ordering ordering() {
        boolean first = value.endsWith("NULLS", "FIRST");
        boolean last = value.endsWith("NULLS", "LAST");
        TokenRange directed = value.withoutLast(first || last ? 2 : 0);
        boolean descending = directed.endsWith("DESC");
        TokenRange key = directed.withoutLast(descending || directed.endsWith("ASC") ? 1 : 0);
        return new Term.Ordering(term(key), descending, first || (descending && !last));
    }

    /** One of some words, typed bare or as text, in lower case. */
    public String choice(String what, List<String> choices) {
        String word = value.text().replace("'", "").toLowerCase(Locale.ROOT).replace(' ', '_');
        if (!choices.contains(word)) {
            throw ScriptException.unknown(place(), what, word, choices);
        }
        return word;
    }

    public long count() {
        if (term() instanceof Term.Literal literal && literal.value() instanceof Long count && count >= 0) {
            return count;
        }
        throw value.expected(0, "a number of rows");
    }

    private Term term(TokenRange expression) {
        return cql.parseExpression(expression.text(), expression.place(), settings);
    }
}
