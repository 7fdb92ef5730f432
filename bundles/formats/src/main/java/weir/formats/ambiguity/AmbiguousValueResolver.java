package weir.formats.ambiguity;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import weir.api.problem.Warnings;
import weir.formats.text.CellBytes;

/**
 * Which of two conventions a column follows. A value that can be read in two ways is read as the others prove. It throws an
 * {@link AmbiguousValueException} if they prove nothing, or both, even if that turns out only later.
 */
public final class AmbiguousValueResolver {
    private final NumberOrDateConvention either;
    private final UnaryOperator<String> question;
    private final ColumnReaderContext context;
    private final Warnings warnings;
    private final Map<NumberOrDateConvention, String> proofs = new EnumMap<>(NumberOrDateConvention.class);
    private @Nullable ChosenConvention chosenConvention;

    private record ChosenConvention(NumberOrDateConvention convention, boolean presumed, String place, String value) {}

    /** @param question asks about a quoted value, and names the option that answers */
    public AmbiguousValueResolver(
            NumberOrDateConvention either,
            UnaryOperator<String> question,
            ColumnReaderContext context,
            Warnings warnings) {
        this.either = either;
        this.question = question;
        this.context = context;
        this.warnings = warnings;
    }

    /**
     * Takes note of a value that can be read in one way only.
     *
     * @param presumed the convention that such a value usually follows, if any
     * @return false for a stray, in a column that has proved to be of the usual kind
     */
    public boolean admits(NumberOrDateConvention proven, CellBytes cell, @Nullable NumberOrDateConvention presumed) {
        if (proofs.containsKey(proven)) {
            return true;
        }
        String contrary = proofs.get(proven.rival());
        if (contrary != null && presumed == proven.rival()) {
            return false;
        }
        if (chosenConvention != null && chosenConvention.convention != proven) {
            throw stop(
                    chosenConvention.place,
                    chosenConvention.value,
                    "; " + cell.quoted() + ", further on, goes against the rest");
        }
        if (contrary != null) {
            warnings.warn(
                    "columns of mixed spelling",
                    context.place() + ": " + cell.quoted() + " is not written as " + contrary
                            + " was; each is read in the only way it can be");
        }
        proofs.put(proven, cell.quoted());
        return true;
    }

    /**
     * How to take a value that can be read in two ways.
     *
     * @param presumed holds unless something speaks against it
     * @param lastResort holds if nothing else tells
     */
    public NumberOrDateConvention settle(
            CellBytes cell, @Nullable NumberOrDateConvention presumed, @Nullable NumberOrDateConvention lastResort) {
        if (chosenConvention != null
                && (presumed == null ? !chosenConvention.presumed : presumed == chosenConvention.convention)) {
            return chosenConvention.convention;
        }
        if (proofs.size() > 1) {
            throw stop(
                    context.place(), cell.quoted(), "; the column has both " + String.join(" and ", proofs.values()));
        }
        NumberOrDateConvention found = proofs.isEmpty()
                ? context.lookAhead(either, presumed == null)
                : proofs.keySet().iterator().next();
        if (found == null) {
            found = presumed == null ? lastResort : presumed;
        }
        if (found == null || (presumed != null && found != presumed)) {
            throw stop(context.place(), cell.quoted(), "");
        }
        chosenConvention =
                new ChosenConvention(found, presumed != null && proofs.isEmpty(), context.place(), cell.quoted());
        return found;
    }

    /** Whether {@link #admits} would say yes, and learn nothing. */
    public boolean hasProof(NumberOrDateConvention convention) {
        return proofs.containsKey(convention);
    }

    /** Whether {@link #settle} would give this convention, and learn nothing. */
    public boolean hasChosen(NumberOrDateConvention convention, @Nullable NumberOrDateConvention presumed) {
        return chosenConvention != null
                && chosenConvention.convention == convention
                && (presumed == null ? !chosenConvention.presumed : presumed == convention);
    }

    private AmbiguousValueException stop(String place, String value, String remark) {
        return new AmbiguousValueException(place, value + " is ambiguous" + remark + ". " + question.apply(value));
    }
}
