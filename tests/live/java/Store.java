package lab;

import java.util.Map;
import lab.Panel.Slot;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/** A bolt that writes each tuple to Cassandra, and acks it when the answer comes. */
final class Store extends BaseRichBolt {
  private static final long serialVersionUID = 1;

  private final String panelFile;
  private transient Panel panel;
  private transient Table table;
  private transient OutputCollector out;

  Store(String panelFile) {
    this.panelFile = panelFile;
  }

  @Override
  public void prepare(Map<String, Object> config, TopologyContext task, OutputCollector to) {
    panel = new Panel(panelFile);
    table = new Table();
    out = to;
  }

  @Override
  public void execute(Tuple tuple) {
    table.write(panel.count(Slot.KEYS), tuple.getBinary(1), panel.get(Slot.QUORUM) != 0)
        .whenComplete((result, failure) -> answer(tuple, failure == null));
  }

  private synchronized void answer(Tuple tuple, boolean written) {
    if (written) {
      panel.recordLatencySince(tuple.getLong(0));
      out.ack(tuple);
    } else {
      out.fail(tuple);
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer streams) {}
}
