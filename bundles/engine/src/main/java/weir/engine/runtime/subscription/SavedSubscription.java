package weir.engine.runtime.subscription;

import java.util.List;
import weir.engine.runtime.store.StoredBytes;

/**
 * A backlog in a checkpoint.
 *
 * @param handed how many of its publisher's deliveries it accounts for
 * @param later those that came between the saving of its reader and that of its publisher
 * @param attachments what it has spilt
 */
public record SavedSubscription(
        String publisher, long handed, StoredBytes backlog, StoredBytes later, List<String> attachments) {}
