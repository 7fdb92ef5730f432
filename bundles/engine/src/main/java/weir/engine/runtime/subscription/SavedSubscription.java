package weir.engine.runtime.subscription;

import java.util.List;
import weir.engine.runtime.store.StoredBytes;

/**
 * A backlog in a checkpoint.
 *
 * @param handed how many of its hub's deliveries it accounts for
 * @param later those that came between the saving of its reader and that of its hub
 * @param attachments what it has spilt
 */
public record SavedSubscription(String hub, long handed, StoredBytes backlog, StoredBytes later, List<String> attachments) {}
