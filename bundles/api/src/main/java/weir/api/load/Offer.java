package weir.api.load;

import java.time.ZoneId;
import java.time.ZoneOffset;
import org.osgi.annotation.versioning.ProviderType;
import weir.api.data.Column;

/** Rows for a shedder to choose from. It is valid during the call that it was given to, and its arrays must not be changed. */
@ProviderType
public interface Offer {
    int size();

    /** The share of rows to drop in the long run: above 0, and at most 1. */
    double share();

    /** The rows' event times. */
    long[] times();

    /** The zone by whose clock windows of those times are laid out. It is UTC for logical time. */
    default ZoneId zone() {
        return ZoneOffset.UTC;
    }

    /** The rows' values of an argument that is an expression. */
    Column values(String parameter);

    /** A row's draw, uniform from 0 up to 1. It depends on the seed and on how many rows came before, and on nothing else. */
    double draw(int row);

    /** For each row a draw that depends on the seed and on its leaf alone. With no hierarchy, all rows have the same. */
    double[] drawsByLeaf();

    /** For each row a draw that depends on the seed and on its value alone. */
    double[] drawsBy(Column values);
}
