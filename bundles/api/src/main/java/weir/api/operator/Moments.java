package weir.api.operator;

import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Batch;

/**
 * A run of moments. A <i>moment</i> is the reading of one row from a source, or a move of a watermark without any. Early results are
 * revised at moments, so they do not depend on how many rows are read together.
 *
 * <p>The moments of rows that are read together are numbered from 0, across all the sources. Each row that follows from one has its
 * number in {@link Batch#moments}. If there is only one moment, batches need not have any.
 */
@ProviderType
public interface Moments {
    int first();

    int last();

    /** The watermark of the step's inputs after one of these moments. */
    long watermarkAfter(int moment);

    /** The last watermark that the step has been told of, also before it was restored. It may be asked for in any call. */
    long watermark();

    /** States that the step's own watermark after one of these moments was no later than this. */
    void holdBack(int moment, long watermark);
}
