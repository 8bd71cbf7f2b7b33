export default function Total({ order }) {
  const label = "Total";
  const total = order.total;
  return <p>{`${label}: ${total}`}</p>;
}
