package weir.completeness.evidence;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.algebra.Scan;
import weir.api.data.Column;
import weir.api.data.Schema;
import weir.api.operator.OperatorContext;
import weir.api.time.Span;

/** What a collector is told of its stream. Leaves are numbered from 0. */
@ProviderType
public interface EvidenceContext {
    OperatorContext context();

    Scan stream();

    /** The columns of the rows that it reads. */
    Schema rows();

    /** The columns of the statements that it hears, if it was declared with FROM. */
    Schema statements();

    /** The names of the levels of all the stream's hierarchies. */
    List<String> levels();

    int leafCount();

    /** A roster column's value for each leaf. */
    Column rosterColumn(String name);

    /** The leaf in words, for a message. */
    String nameOf(int leaf);

    /** Reports that what the collector says of a leaf may have changed, other than by a row of that very leaf. */
    void revised(int leaf);

    /** The same, where nothing has changed of what it says of a span that does not overlap {@code [start, end)}. */
    void revised(int leaf, long start, long end);

    /** Reports a row that the stream let through twice, which voids its leaf at that time. */
    void repeated(int leaf, long time);

    /** Whether a repeat is known for the leaf within the span. */
    boolean hasRepeat(int leaf, Span span);
}
