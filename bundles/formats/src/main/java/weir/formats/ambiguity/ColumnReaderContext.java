package weir.formats.ambiguity;

import org.jspecify.annotations.Nullable;

/** What the reader of a column may ask of the input that it reads. */
public interface ColumnReaderContext {
    /** The file, the line and the column at hand, to start a message. */
    String place();

    /** The text that a cell stands for. */
    String unescape(String cell);

    /** Whether the layout of the input makes decimal commas unlikely. */
    boolean favorsDecimalPoint();

    /**
     * Which of a convention and its rival the rest of the input proves, if either.
     *
     * @param thorough whether to read all there is, and not just take a glance
     */
    @Nullable
    NumberOrDateConvention lookAhead(NumberOrDateConvention either, boolean thorough);
}
