/** The component that embeds Weir. */
@NullMarked
package example.meters.internal;

import org.jspecify.annotations.NullMarked;
