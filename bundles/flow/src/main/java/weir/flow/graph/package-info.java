/** What each box means, and how a chain of them becomes one select. */
@NullMarked
package weir.flow.graph;

import org.jspecify.annotations.NullMarked;
